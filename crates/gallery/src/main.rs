//! Runs the demo that the page's address names, as in `?demo=flow`. `scripts/build-web` builds it.

#[path = "../../cli/src/demos/mod.rs"]
mod demos;

fn main() -> glisk::Result<()> {
    #[cfg(target_family = "wasm")]
    let name = glisk_display::browser::parameter("demo").unwrap_or_default();
    #[cfg(not(target_family = "wasm"))]
    let name = std::env::args().nth(1).unwrap_or_default();
    match demos::DEMOS.iter().find(|demo| demo.0 == name) {
        Some((_, _, main)) => main(),
        None => glisk::run(async move {
            Err(glisk::Error::argument("demo", format!("there is none called {name:?}")))
        }),
    }
}
