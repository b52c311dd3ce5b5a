//! The `glisk` command.

fn main() -> std::process::ExitCode {
    glisk_cli::run(std::env::args_os()).into()
}
