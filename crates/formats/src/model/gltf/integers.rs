//! glTF lets an integer be written as `12.0` or `1.2e1`, which serde takes only for a float.

/// `json` with its whole numbers written plainly, each on the line where it was.
pub fn plain(json: &str) -> String {
    let (mut plain, mut rest) = (String::with_capacity(json.len()), json);
    while let Some(start) = rest.find(|c| matches!(c, '"' | '-' | '0'..='9')) {
        let (before, token) = rest.split_at(start);
        let (token, after) = token.split_at(token_length(token).unwrap_or(token.len()));
        plain.push_str(before);
        match token.parse::<f64>() {
            Ok(number) if f64::from(number as u32) == number => {
                plain.push_str(&format!("{:1$}", number as u32, token.len().min(32)));
            }
            _ => plain.push_str(token),
        }
        rest = after;
    }
    plain + rest
}

/// The length of the string or number that `text` starts with; `None` if it runs to the end.
fn token_length(text: &str) -> Option<usize> {
    let Some(string) = text.strip_prefix('"') else {
        return text.find(|c| !matches!(c, '0'..='9' | '-' | '+' | '.' | 'e' | 'E'));
    };
    let mut escaped = false;
    let closing = string.bytes().position(|byte| {
        let closes = byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        closes
    });
    closing.map(|at| at + 2)
}
