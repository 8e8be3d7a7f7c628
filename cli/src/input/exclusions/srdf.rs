//! MoveIt's SRDF, whose links are the bodies.

use anyhow::{Context, Result, ensure};

use crate::input::foreign;
use crate::input::lines::Lines;

const MAX_BYTES: u64 = 128 << 20;

#[derive(Clone, Copy)]
pub enum Tag {
    Disable,
    Enable,
    /// Of one link, which an entry gives twice.
    DisableDefault,
}

/// An element's line, tag and links.
pub type Entry = (u64, Tag, [String; 2]);

pub fn recognises(lines: &Lines) -> bool {
    let start = lines.buffered().trim_ascii_start();
    start.starts_with(b"<") && memchr::memmem::find(start, b"<robot").is_some()
}

pub fn read(lines: Lines) -> Result<Vec<Entry>> {
    let text = lines.into_text(MAX_BYTES)?;
    let document = roxmltree::Document::parse(text.trim_start()).context("not valid XML")?;
    let indent = text.len() - text.trim_start().len();
    let (mut entries, mut line, mut counted) = (Vec::new(), 1, 0);
    for node in document.root_element().children() {
        // The parser would count from the top for each element.
        let start = indent + node.range().start;
        line += text[counted..start].matches('\n').count() as u64;
        counted = start;
        let is_macro = node
            .tag_name()
            .namespace()
            .is_some_and(|name| name.contains("xacro"));
        let xacro = "expand the file with xacro first";
        ensure!(!is_macro, "line {line}: {xacro}");
        let (tag, keys) = match node.tag_name().name() {
            "disable_collisions" => (Tag::Disable, ["link1", "link2"]),
            "enable_collisions" => (Tag::Enable, ["link1", "link2"]),
            "disable_default_collisions" => (Tag::DisableDefault, ["link"; 2]),
            "link" => return foreign::refuse(b"<robot").map(|()| entries),
            _ => continue,
        };
        let [a, b] = keys.map(|key| {
            let name = node.attribute(key);
            let name = name.with_context(|| format!("line {line}: `{key}` is missing"))?;
            let is_macro = name.contains("${") || name.contains("$(");
            ensure!(!is_macro, "line {line}: {xacro}");
            Ok(name.trim().to_owned())
        });
        entries.push((line, tag, [a?, b?]));
    }
    Ok(entries)
}
