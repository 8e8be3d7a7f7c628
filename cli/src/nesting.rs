//! Measures nesting before a recursive parser meets it.

/// The offset of the first bracket, outside strings in `quotes`, that opens level `limit + 1`.
pub fn first_too_deep(text: &str, quotes: &[u8], limit: usize) -> Option<usize> {
    let (mut depth, mut open_quote) = (0_usize, None);
    let mut bytes = text.bytes().enumerate();
    while let Some((offset, byte)) = bytes.next() {
        match (open_quote, byte) {
            (Some(_), b'\\') => _ = bytes.next(),
            (Some(quote), _) if byte == quote => open_quote = None,
            (Some(_), _) => {}
            (None, b'[' | b'{' | b'(') if depth == limit => return Some(offset),
            (None, b'[' | b'{' | b'(') => depth += 1,
            (None, b']' | b'}' | b')') => depth = depth.saturating_sub(1),
            (None, _) => open_quote = quotes.contains(&byte).then_some(byte),
        }
    }
    None
}
