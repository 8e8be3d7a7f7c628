//! MoveIt's SRDF, whose links are the bodies.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail, ensure};

use super::Exclusions;
use crate::input::foreign;
use crate::input::lines::Lines;
use crate::message::listed;
use crate::scene::Directory;

const MAX_BYTES: u64 = 128 << 20;

pub fn read(lines: Lines, directory: &Directory, exclusions: &mut Exclusions) -> Result<()> {
    let text = lines.into_text(MAX_BYTES)?;
    let document = roxmltree::Document::parse(text.trim_start()).context("not valid XML")?;
    let (mut by_default, mut enabled, mut unknown) =
        (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    let mut knows_a_link = false;
    for node in document.root_element().children() {
        let (tag, line) = (node.tag_name(), || {
            document.text_pos_at(node.range().start).row
        });
        let mut link = |key: &str| {
            let name = node
                .attribute(key)
                .with_context(|| format!("line {}: `{key}` is missing", line()))?
                .trim();
            ensure!(
                !name.contains("${") && !name.contains("$("),
                "line {}: expand the file with xacro first",
                line()
            );
            let body = directory
                .has_body_named(name)
                .then(|| directory.body(name))
                .transpose()?;
            knows_a_link |= body.is_some();
            unknown.extend(body.is_none().then_some(name));
            Ok(body)
        };
        let mut pair = || anyhow::Ok(link("link1")?.zip(link("link2")?));
        match tag.name() {
            _ if tag.namespace().is_some_and(|name| name.contains("xacro")) => {
                bail!("line {}: expand the file with xacro first", line())
            }
            "disable_collisions" => exclusions.bodies.extend(pair()?.map(<[_; 2]>::from)),
            "enable_collisions" => {
                enabled.extend(pair()?.into_iter().flat_map(|(a, b)| [[a, b], [b, a]]))
            }
            "disable_default_collisions" => by_default.extend(link("link")?),
            "link" => foreign::refuse(b"<robot")?,
            _ => {}
        }
    }
    // Whatever their order, `disable_collisions` beats `enable_collisions`, which beats the default.
    let defaults = by_default
        .iter()
        .flat_map(|&a| directory.bodies().iter().map(move |&b| [a, b]));
    exclusions
        .bodies
        .extend(defaults.filter(|pair| !enabled.contains(pair)));
    if !unknown.is_empty() {
        let unknown = listed(unknown);
        ensure!(
            knows_a_link,
            "no shape has any of its links as its `body`: {unknown}"
        );
        exclusions
            .notes
            .push(format!("no shape belongs to the links {unknown}"));
    }
    Ok(())
}
