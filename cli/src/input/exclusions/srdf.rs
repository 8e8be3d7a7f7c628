//! MoveIt's SRDF, whose links are the bodies.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, bail, ensure};

use super::{Exclusions, near_miss};
use crate::input::foreign;
use crate::input::lines::Lines;
use crate::message::{listed, shown};
use crate::scene::Directory;

const MAX_BYTES: u64 = 128 << 20;

pub fn read(lines: Lines, directory: &Directory, exclusions: &mut Exclusions) -> Result<()> {
    let text = lines.into_text(MAX_BYTES)?;
    let document = roxmltree::Document::parse(text.trim_start()).context("not valid XML")?;
    let (mut by_default, mut enabled, mut unknown) =
        (BTreeSet::new(), BTreeSet::new(), BTreeMap::new());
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
            if body.is_none() {
                unknown.entry(name).or_insert(node.range().start);
            }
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
    let misses = near_miss::find(unknown.keys().copied(), directory.names(true));
    if let Some((name, meant)) = misses
        .into_iter()
        .min_by_key(|&(name, _)| (unknown[name], name))
    {
        let line = document.text_pos_at(unknown[name]).row;
        bail!(
            "line {line}: no body is called {}; did you mean {}?",
            shown(name),
            shown(meant)
        );
    }
    // Whatever their order, `disable_collisions` beats `enable_collisions`, which beats the default.
    let defaults = by_default
        .iter()
        .flat_map(|&a| directory.bodies().iter().map(move |&b| [a, b]));
    exclusions
        .bodies
        .extend(defaults.filter(|pair| !enabled.contains(pair)));
    if !unknown.is_empty() {
        let unknown = listed(unknown.keys());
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
