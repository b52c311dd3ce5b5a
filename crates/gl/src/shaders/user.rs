//! Fits a user's source to the GL level, and the driver's complaints to the user's files.

use super::{COMMON, PRECISION, Stage};
use crate::device::Capabilities;
use glisk_paint::GlLevel;
use glisk_paint::list::ShaderFile;

const WRAPPER: &str = include_str!("user.glsl");

/// Runs ES 1.00 source at one precision, so that every level draws the same picture.
const ALL_HIGH: &str = "#define mediump highp\n#define lowp highp\n";
/// Gives `gl_FragCoord` the half pixel that the driver leaves out.
const CENTERED_FRAG_COORD: &str =
    "uniform vec4 glisk_frag_offset;\n#define gl_FragCoord (gl_FragCoord + glisk_frag_offset)\n";

/// Words that ES 1.00 leaves to the user, and 3.30 keeps for itself.
#[rustfmt::skip]
const LATER_KEYWORDS: [&str; 13] = [
    "active", "case", "centroid", "common", "filter", "layout", "noperspective", "partition", "smooth",
    "uint", "uvec2", "uvec3", "uvec4",
];
/// Goes before the names that are changed, and is taken off whatever the user reads.
pub const RENAMED: &str = "glisk_user_";

/// What is compiled into a user's program beside its source.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Usage {
    pub clip_bands: usize,
    /// Whether the user's alpha is ignored.
    pub opaque: bool,
    pub additive: bool,
}

/// The vertex and fragment source for a pair of files or for one effect, or why they cannot run here.
pub fn source(
    files: &[ShaderFile],
    usage: Usage,
    capabilities: &Capabilities,
) -> Result<[String; 2], String> {
    let (fragment, effect) = (&files[files.len() - 1], files.len() == 1);
    if effect && !tokens(&fragment.text).contains(&"effect") {
        return Err(format!(
            "{}: an effect defines `vec4 effect(vec2 uv)`, and no `main`",
            fragment.name
        ));
    }
    // An effect's vertex stage is all in the wrapper, in the dialect of its fragment stage.
    let version = own_version(&fragment.text).map(|version| format!("#version {version}\n"));
    let text = version.unwrap_or_default();
    let corners = ShaderFile { name: fragment.name.clone(), text };
    let vertex = if effect { &corners } else { &files[0] };
    let fit = |file, stage| fit(file, stage, effect, usage, capabilities);
    Ok([fit(vertex, Stage::Vertex)?, fit(fragment, Stage::Fragment)?])
}

fn fit(
    file: &ShaderFile,
    stage: Stage,
    effect: bool,
    Usage { clip_bands, opaque, additive }: Usage,
    capabilities: &Capabilities,
) -> Result<String, String> {
    let (own, desktop) = (own_version(&file.text), capabilities.level == GlLevel::Gl3);
    if let Some(version) = &own {
        check_version(version, capabilities)
            .map_err(|problem| format!("{}: {problem}", file.name))?;
    }
    let translated = own.is_none() && desktop;
    let mut source = format!(
        "#version {}\n",
        own.as_deref().unwrap_or(if desktop { "330 core" } else { "100" })
    );
    // Extensions must come before any code. Blank lines in their place keep the line numbers.
    let mut body = String::new();
    for line in file.text.lines() {
        match directive(line) {
            Some(("version", _)) => {}
            // What ES 1.00 has as extensions is built into 3.30.
            Some(("extension", _)) if translated => {}
            Some(("extension", _)) => source.extend([line, "\n"]),
            // With one target the two outputs are the same, and a shader may name only one.
            _ if own.is_none() => body.push_str(&line.replace("gl_FragData[0]", "gl_FragColor")),
            _ => body.push_str(line),
        }
        body.push('\n');
    }
    source.extend([stage.define(), PRECISION, if own.is_none() { ALL_HIGH } else { "" }]);
    source.push_str(if translated { stage.translation() } else { "" });
    for word in LATER_KEYWORDS.iter().filter(|_| translated) {
        source.push_str(&format!("#define {word} {RENAMED}{word}\n"));
    }
    source.push_str(&format!("#define GLISK_CLIP_BANDS {clip_bands}\n"));
    source.push_str(&format!("#define GLISK_COVERING {}.0\n", u8::from(!additive)));
    source.push_str(if opaque { "#define GLISK_OPAQUE 1\n" } else { "" });
    if stage == Stage::Fragment {
        let output = match (own.is_some(), effect) {
            (false, _) => Some("gl_FragColor".to_string()),
            (true, false) => output_name(&body),
            (true, true) => {
                source.push_str("out vec4 glisk_fragment;\n");
                Some("glisk_fragment".into())
            }
        };
        source.extend(output.map(|name| format!("#define GLISK_OUTPUT {name}\n")));
    }
    if effect {
        let [input, output] = match (&own, stage) {
            (Some(_), _) => ["in", "out"],
            (None, Stage::Vertex) => ["attribute", "varying"],
            (None, Stage::Fragment) => ["varying", ""],
        };
        source.push_str(&format!(
            "#define GLISK_EFFECT 1\n#define GLISK_IN {input}\n#define GLISK_OUT {output}\n"
        ));
    }
    let uncentered = stage == Stage::Fragment && capabilities.whole_frag_coord == Some(true);
    // Errors at the very end, such as a missing brace, must not seem to be on a line of the user's.
    source.extend([
        COMMON,
        if uncentered { CENTERED_FRAG_COORD } else { "" },
        "#define main glisk_user_main\n#line 1\n",
        &body,
        "#undef main\n#line 1 1\n",
        WRAPPER,
    ]);
    Ok(source)
}

/// A preprocessor line's name and the rest.
fn directive(line: &str) -> Option<(&str, &str)> {
    line.trim_start().strip_prefix('#')?.trim_start().split_once(char::is_whitespace)
}

/// The source's own `#version`, unless that is the 1.00 which every level runs.
fn own_version(text: &str) -> Option<String> {
    let (_, rest) = text.lines().filter_map(directive).find(|(name, _)| *name == "version")?;
    let version = rest.split('/').next()?.split_whitespace().collect::<Vec<_>>().join(" ");
    (version != "100").then_some(version)
}

fn check_version(version: &str, capabilities: &Capabilities) -> Result<(), String> {
    let runs = match capabilities.level {
        GlLevel::Gl3 => !version.ends_with("es") || capabilities.es3_shaders,
        GlLevel::Es3 => version.ends_with("es"),
        GlLevel::Es2 => false,
    };
    if runs {
        return Ok(());
    }
    Err(format!(
        "`#version {version}` cannot run in this {} context. Leave the line out and write GLSL ES 1.00, \
         which runs everywhere, or choose another level with GLISK_GL",
        capabilities.level.name()
    ))
}

/// The words and punctuation of GLSL source, without its comments.
fn tokens(source: &str) -> Vec<&str> {
    let (mut rest, mut tokens) = (source.trim_start(), Vec::new());
    while let Some(first) = rest.chars().next() {
        let comment_end =
            [("//", "\n"), ("/*", "*/")].into_iter().find(|(start, _)| rest.starts_with(start));
        let length = match comment_end {
            Some((_, end)) => rest.find(end).map_or(rest.len(), |at| at + end.len()),
            None => rest
                .find(|c: char| !(c.is_alphanumeric() || c == '_'))
                .unwrap_or(rest.len())
                .max(first.len_utf8()),
        };
        tokens.extend(comment_end.is_none().then(|| &rest[..length]));
        rest = rest[length..].trim_start();
    }
    tokens
}

/// The name in `out vec4 name;`.
fn output_name(source: &str) -> Option<String> {
    let mut words = tokens(source);
    words.retain(|word| !matches!(*word, "highp" | "mediump" | "lowp"));
    words
        .windows(4)
        .find(|words| matches!(words, ["out", "vec4", _, ";"]))
        .map(|words| words[2].into())
}

/// The uniforms that the files declare. A driver reports only those that it did not optimise away.
pub fn declared_uniforms(files: &[ShaderFile]) -> Vec<String> {
    let mut names = Vec::new();
    for words in files.iter().map(|file| tokens(&file.text)) {
        for start in (0..words.len()).filter(|&i| words[i] == "uniform") {
            let length =
                words[start..].iter().position(|word| *word == ";").map_or(0, |end| end + 1);
            let ends_name =
                |pair: &&[&str]| matches!(pair[1], ";" | "," | "[" | "=") && pair[0] != "]";
            names.extend(
                words[start..start + length]
                    .windows(2)
                    .filter(ends_name)
                    .map(|pair| pair[0].to_string()),
            );
        }
    }
    names.sort();
    names.dedup();
    names
}

/// A driver's log with each place as `file:line`. Drivers write `0:7(3):`, `0(7) :` or `ERROR: 0:7:`.
pub fn name_places(log: &str, file: &str) -> String {
    let name_place = |line: &str| {
        let (severity, place) = line.split_at(line.find(|c: char| c.is_ascii_digit())?);
        let (source, rest) = place.split_once([':', '('])?;
        let (number, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
        let message = rest.split_once(':')?.1.trim();
        match (severity, source) {
            ("" | "ERROR: " | "WARNING: ", "0") => {
                Some(format!("{file}:{number}: {severity}{message}"))
            }
            ("" | "ERROR: ", "1") => Some(format!("{file}: at its end: {message}")),
            _ => None,
        }
    };
    let lines = log.lines().filter(|line| !line.trim().is_empty());
    lines
        .map(|line| name_place(line).unwrap_or_else(|| format!("{file}: {line}")))
        .collect::<Vec<_>>()
        .join("\n")
        .replace(RENAMED, "")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_vendors_log_names_the_file_and_line() {
        for log in ["0:7(3): error: bad", "0(7) : error C0000: bad", "ERROR: 0:7: bad"] {
            let named = name_places(log, "wave.frag");
            assert!(named.starts_with("wave.frag:7: ") && named.ends_with("bad"), "{named}");
        }
    }

    #[test]
    fn declared_uniforms_skip_comments_and_include_lists() {
        let text = "uniform float a, b[2];\n// uniform float c;\n/* uniform int d; */ uniform highp vec2 e;";
        assert_eq!(
            declared_uniforms(&[ShaderFile { name: String::new(), text: text.into() }]),
            ["a", "b", "e"]
        );
    }
}
