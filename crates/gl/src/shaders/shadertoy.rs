//! Gives source that was written for Shadertoy what it relies on in WebGL.

use glisk_paint::list::tokens;

/// Goes before the source.
pub const PRELUDE: &str = include_str!("shadertoy.glsl");

/// Returns `source` with its variables and `mainImage`'s colour starting at zero, and with
/// `gl_FragCoord` measured in the effect's rectangle. Its line numbers stay the same.
pub fn adapt(source: &str) -> String {
    let words = tokens(source);
    // Each token's index, and what replaces it.
    let mut edits = Vec::new();
    let (mut open_parentheses, mut is_in_struct) = (0, false);
    for (index, word) in words.iter().enumerate() {
        let before = &words[..index];
        match *word {
            "(" => open_parentheses += 1,
            ")" => open_parentheses -= 1,
            "struct" | "}" => is_in_struct = *word == "struct",
            "gl_FragCoord" => edits.push((index, "glisk_toy_coord".into())),
            "out" if before.ends_with(&["mainImage", "("]) => edits.push((index, "inout".into())),
            kind if is_numeric_type(kind) && !is_in_struct => {
                let is_statement = open_parentheses == 0 || before.ends_with(&["for", "("]);
                let is_uniform = before.iter().rev().take(2).any(|word| *word == "uniform");
                if is_statement && !is_uniform {
                    let names = bare_names(&words, index + 1);
                    edits.extend(names.map(|at| (at, format!("{} = {kind}(0)", words[at]))));
                }
            }
            _ => {}
        }
    }
    edits.sort();
    let mut adapted = source.to_owned();
    for (index, text) in edits.iter().rev() {
        let start = words[*index].as_ptr().addr() - source.as_ptr().addr();
        adapted.replace_range(start..start + words[*index].len(), text);
    }
    adapted
}

fn is_numeric_type(word: &str) -> bool {
    let is_vector = word
        .strip_suffix(['2', '3', '4'])
        .is_some_and(|stem| matches!(stem, "vec" | "ivec" | "uvec" | "bvec" | "mat"));
    is_vector || matches!(word, "float" | "int" | "uint" | "bool")
}

/// The indices of the variables with no value, in a declaration whose first name is at `start`.
/// A function, a constructor or an array has none.
fn bare_names(words: &[&str], start: usize) -> impl Iterator<Item = usize> {
    let is_declaration = matches!(words[start..], [name, "," | ";" | "=" | "[", ..]
        if name.starts_with(|first: char| first.is_alphabetic() || first == '_'));
    let mut depth = 0;
    let rest = (start..words.len()).take_while(move |&at| is_declaration && words[at] != ";");
    rest.filter(move |&at| {
        depth +=
            i32::from(matches!(words[at], "(" | "[")) - i32::from(matches!(words[at], ")" | "]"));
        let is_name = depth == 0 && (at == start || words[at - 1] == ",");
        is_name && matches!(words.get(at + 1), Some(&("," | ";")))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn variables_start_at_zero_and_nothing_else_changes() {
        assert_eq!(
            adapt(
                "void mainImage(out vec4 o, vec2 u) { float a, b = f(c, d), e; for (int i; i < 2;); }"
            ),
            "void mainImage(inout vec4 o, vec2 u) { float a = float(0), b = f(c, d), e = float(0); \
             for (int i = int(0); i < 2;); }"
        );
        let same = "uniform highp float a; struct S { vec2 b; }; precision highp float;
            float f(float c, out vec3 d); vec2 e[2]; #define F float\n g = vec2(h, i); // int j;";
        assert_eq!(adapt(same), same);
    }
}
