//! Keeps a name from a file as plain text wherever it is written.

use std::borrow::Cow;

/// Spells out the characters that would steer a terminal, reorder a line or start a new one.
pub fn terminal(text: &str) -> Cow<'_, str> {
    if !text.contains(steers_terminal) {
        return text.into();
    }
    let mut safe = String::new();
    for character in text.chars() {
        if steers_terminal(character) {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    safe.into()
}

fn steers_terminal(character: char) -> bool {
    let reorders_or_breaks = matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    character.is_control() || reorders_or_breaks
}

/// Makes a whole CSV cell, quoted where needed, that no spreadsheet takes for a formula.
pub fn csv(text: &str) -> String {
    let mut cell = terminal(text).into_owned();
    if cell.trim_start().starts_with(['=', '+', '-', '@']) {
        cell.insert(0, '\'');
    }
    if cell.contains([',', ';', '"', '#']) || cell.starts_with("//") || cell.trim() != cell {
        cell = format!("\"{}\"", cell.replace('"', "\"\""));
    }
    cell
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_steer_a_terminal() {
        assert_eq!(terminal("tänk 戦車"), "tänk 戦車");
        assert_eq!(terminal("a\x1b[2J\n\u{202e}"), r"a\u{1b}[2J\n\u{202e}");
    }

    #[test]
    fn a_name_stays_one_cell_of_text() {
        assert_eq!(csv("tank"), "tank");
        assert_eq!(csv("//c"), "\"//c\"");
        assert_eq!(csv("=1+1"), "'=1+1");
        assert_eq!(csv("@a,\"b\""), "\"'@a,\"\"b\"\"\"");
    }
}
