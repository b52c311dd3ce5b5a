//! Adapts a user's source to the GL level, and maps the driver's errors back to the user's files.

use super::interface::ALIAS_PREFIX;
use super::layers::{LayerVariant, volume_fog_source};
use super::prelude::{self, COMMON, PRECISION};
use super::shadertoy;
use crate::compat::frag_coord;
use crate::device::{Device, ProgramSource, Stage};
use glisk_paint::GlLevel;
use glisk_paint::list::{ShaderFile, ShaderSource, tokens};

const WRAPPER: &str = include_str!("user.glsl");

/// Runs ES 1.00 source at one precision, so that every level draws the same picture.
const FORCE_HIGHP: &str = "#define mediump highp\n#define lowp highp\n";

/// Valid names in GLSL ES 1.00 that are reserved in 3.30.
#[rustfmt::skip]
const LATER_KEYWORDS: [&str; 13] = [
    "active", "case", "centroid", "common", "filter", "layout", "noperspective", "partition", "smooth",
    "uint", "uvec2", "uvec3", "uvec4",
];

/// The state that is compiled into a user's program.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Options {
    pub clip_bands: usize,
    /// Whether the user's alpha is ignored.
    pub opaque: bool,
    pub additive: bool,
    /// Whether it draws into a layer of floats.
    pub float_target: bool,
    pub scene: SceneOutput,
}

/// What a scene's pass does to the output of a user's program.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct SceneOutput {
    pub layering: Option<LayerVariant>,
    /// As in [`Variant`](super::Variant).
    pub fog_layers: Option<u8>,
    /// Whether it writes its distance in place of its colour.
    pub ids: bool,
}

/// The vertex and fragment source for a pair of files or for one effect, or why they cannot run
/// here.
pub fn source(
    ShaderSource { files, is_shadertoy }: &ShaderSource,
    options: Options,
    device: &Device,
) -> Result<ProgramSource, String> {
    let (fragment, is_effect) = (&files[files.len() - 1], files.len() == 1);
    if is_effect && !is_shadertoy && !tokens(&fragment.text).contains(&"effect") {
        return Err(format!(
            "{}: found no `vec4 effect(vec2 uv)` or `mainImage`, which an effect defines in place of `main`",
            fragment.name
        ));
    }
    // An effect's vertex stage comes entirely from the wrapper, in the fragment stage's version.
    // Shadertoy's language is ES 3.00, so it gets the nearest that the level has.
    let level = device.info.level;
    let implied = (*is_shadertoy && level != GlLevel::Es2).then(|| prelude::version(level).into());
    let version = declared_version(&fragment.text).or(implied);
    let empty_vertex = ShaderFile { name: fragment.name.clone(), text: String::new() };
    let vertex = if is_effect { &empty_vertex } else { &files[0] };
    let adapt_stage = |file: &ShaderFile, stage| {
        let version = if is_effect { version.clone() } else { declared_version(&file.text) };
        let has_toy = *is_shadertoy && stage == Stage::Fragment;
        adapt_stage(file, version, stage, is_effect, has_toy, options, device)
    };
    Ok(ProgramSource {
        vertex: adapt_stage(vertex, Stage::Vertex)?,
        fragment: adapt_stage(fragment, Stage::Fragment)?,
    })
}

fn adapt_stage(
    file: &ShaderFile,
    explicit_version: Option<String>,
    stage: Stage,
    is_effect: bool,
    is_shadertoy: bool,
    Options { clip_bands, opaque, additive, float_target, scene }: Options,
    device: &Device,
) -> Result<String, String> {
    let desktop = device.info.level == GlLevel::Gl3;
    if let Some(version) = &explicit_version {
        check_version(version, device).map_err(|problem| format!("{}: {problem}", file.name))?;
    }
    let translated = explicit_version.is_none() && desktop;
    let default_version = prelude::version(if desktop { GlLevel::Gl3 } else { GlLevel::Es2 });
    let mut source =
        format!("#version {}\n", explicit_version.as_deref().unwrap_or(default_version));
    // Extensions must come before any code. Blank lines in their place keep the line numbers.
    let mut body = String::new();
    for line in file.text.lines() {
        match directive(line) {
            Some(("version", _)) => {}
            // What ES 1.00 has as extensions is built into 3.30.
            Some(("extension", _)) if translated => {}
            Some(("extension", _)) => source.extend([line, "\n"]),
            // With one target the two outputs are the same, and a shader may use only one.
            _ if explicit_version.is_none() => {
                body.push_str(&line.replace("gl_FragData[0]", "gl_FragColor"))
            }
            _ => body.push_str(line),
        }
        body.push('\n');
    }
    source.push_str(&prelude::common_defines(stage, clip_bands, additive));
    source.extend([PRECISION, if explicit_version.is_none() { FORCE_HIGHP } else { "" }]);
    source.push_str(if translated { prelude::translation(stage) } else { "" });
    for word in LATER_KEYWORDS.iter().filter(|_| translated) {
        source.push_str(&format!("#define {word} {ALIAS_PREFIX}{word}\n"));
    }
    for (name, is_set) in [
        ("OPAQUE", opaque),
        ("FLOAT_TARGET", float_target),
        ("SHADERTOY", is_shadertoy),
        ("IDS", scene.ids),
    ] {
        source.extend(is_set.then(|| format!("#define GLISK_{name} 1\n")));
    }
    if stage == Stage::Fragment {
        let output = match (explicit_version.is_some(), is_effect) {
            (false, _) => Some("gl_FragColor".to_string()),
            (true, false) => output_name(&body),
            (true, true) => {
                source.push_str("out vec4 glisk_fragment;\n");
                Some("glisk_fragment".into())
            }
        };
        source.extend(output.map(|name| format!("#define GLISK_OUTPUT {name}\n")));
    }
    if is_effect {
        let [input, output] = match (&explicit_version, stage) {
            (Some(_), _) => ["in", "out"],
            (None, Stage::Vertex) => ["attribute", "varying"],
            (None, Stage::Fragment) => ["varying", ""],
        };
        source.push_str(&format!(
            "#define GLISK_EFFECT 1\n#define GLISK_IN {input}\n#define GLISK_OUT {output}\n"
        ));
    }
    let corrects_frag_coord =
        stage == Stage::Fragment && device.workarounds.frag_coord_is_integer == Some(true);
    // Errors at the very end, such as a missing brace, are reported in source string 1, not at a
    // user's line.
    source.extend([
        COMMON,
        &LayerVariant::source(scene.layering),
        &volume_fog_source(scene.fog_layers),
        if corrects_frag_coord { frag_coord::USER_PRELUDE } else { "" },
        if is_shadertoy { shadertoy::PRELUDE } else { "" },
        "#define main glisk_user_main\n#line 1\n",
        &if is_shadertoy { shadertoy::adapt(&body) } else { body },
        "#undef main\n#line 1 1\n",
        WRAPPER,
    ]);
    Ok(source)
}

/// Splits a preprocessor line into its directive and the rest.
fn directive(line: &str) -> Option<(&str, &str)> {
    line.trim_start().strip_prefix('#')?.trim_start().split_once(char::is_whitespace)
}

/// The source's own `#version`, unless that is the 1.00 which every level runs.
fn declared_version(text: &str) -> Option<String> {
    let (_, rest) = text.lines().filter_map(directive).find(|(name, _)| *name == "version")?;
    let version = rest.split('/').next()?.split_whitespace().collect::<Vec<_>>().join(" ");
    (version != "100").then_some(version)
}

fn check_version(version: &str, device: &Device) -> Result<(), String> {
    let runs = match device.info.level {
        GlLevel::Gl3 => !version.ends_with("es") || device.capabilities.es3_shaders,
        GlLevel::Es3 => version.ends_with("es"),
        GlLevel::Es2 => false,
    };
    if runs {
        return Ok(());
    }
    Err(format!(
        "`#version {version}` cannot run in this {} context. Leave the line out and write GLSL ES 1.00, \
         which runs everywhere, or choose another level with GLISK_GL",
        device.info.level.name()
    ))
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

/// The input that a vertex shader declares with `layout(location = 0)`.
pub fn first_input(vertex: &str) -> Option<&str> {
    let words = tokens(vertex);
    let start = words.windows(5).position(|it| it == ["location", "=", "0", ")", "in"])?;
    words[start..].iter().take_while(|word| **word != ";").last().copied()
}

/// The uniforms that the files declare. A driver reports only those that it did not optimise away.
pub fn declared_uniforms(source: &ShaderSource) -> Vec<String> {
    let (mut names, implied) = (Vec::new(), source.is_shadertoy.then_some(shadertoy::PRELUDE));
    for words in source.files.iter().map(|file| &*file.text).chain(implied).map(tokens) {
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

/// Rewrites each position in a driver's log as `file:line`. Drivers write `0:7(3):`, `0(7) :` or
/// `ERROR: 0:7:`.
pub fn locate_errors(log: &str, file: &str) -> String {
    let locate = |line: &str| {
        let (severity, position) = line.split_at(line.find(|c: char| c.is_ascii_digit())?);
        let (source, rest) = position.split_once([':', '('])?;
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
        .map(|line| locate(line).unwrap_or_else(|| format!("{file}: {line}")))
        .collect::<Vec<_>>()
        .join("\n")
        .replace(ALIAS_PREFIX, "")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_vendors_log_names_the_file_and_line() {
        for log in ["0:7(3): error: bad", "0(7) : error C0000: bad", "ERROR: 0:7: bad"] {
            let named = locate_errors(log, "wave.frag");
            assert!(named.starts_with("wave.frag:7: ") && named.ends_with("bad"), "{named}");
        }
    }

    #[test]
    fn declared_uniforms_skip_comments_and_include_lists() {
        let text = "uniform float a, b[2];\n// uniform float c;\n/* uniform int d; */ uniform highp vec2 e;";
        let files = vec![ShaderFile { name: String::new(), text: text.into() }];
        assert_eq!(
            declared_uniforms(&ShaderSource { files, is_shadertoy: false }),
            ["a", "b", "e"]
        );
    }
}
