//! The library's items, without the detail that may change: private names and the inner paths of other crates.

use std::collections::HashSet;

use anyhow::{Context, Result};
use regex_lite::{Captures, Regex};

use crate::Lines;

/// Auto traits that stable Rust cannot name, and that come and go with the compiler.
const UNSTABLE_TRAITS: [&str; 3] = ["::Freeze for", "::UnsafeUnpin for", "::TrivialClone for"];

pub fn list(rustdoc_json: &str) -> Result<Lines> {
    let api = public_api::Builder::from_rustdoc_json(rustdoc_json)
        .omit_blanket_impls(true)
        .build()
        .context("cannot read rustdoc's JSON; does `public-api` match this compiler?")?;
    let items: Vec<_> = api.items().map(|item| (item, item.to_string())).collect();

    let trait_impls: HashSet<_> = items
        .iter()
        .filter(|(_, line)| line.starts_with("impl") && line.contains(" for "))
        .map(|(item, _)| Some(item.id()))
        .collect();
    let modules = items
        .iter()
        .filter_map(|(_, line)| line.strip_prefix("pub mod "));
    let shortener = Shortener::new(modules.collect())?;

    Ok(items
        .iter()
        .filter(|(item, line)| {
            // The `impl` line already promises a trait's methods.
            let is_trait_method =
                line.starts_with("pub fn") && trait_impls.contains(&item.parent_id());
            !is_trait_method && !UNSTABLE_TRAITS.iter().any(|name| line.contains(name))
        })
        .map(|(_, line)| shortener.shorten(line))
        .collect())
}

struct Shortener<'a> {
    public_modules: HashSet<&'a str>,
    /// `Item: Bound`, which `public-api` prints without the colon.
    item_bound: Regex,
    own_type: Regex,
    crate_path: Regex,
}

impl<'a> Shortener<'a> {
    fn new(public_modules: HashSet<&'a str>) -> Result<Self> {
        Ok(Self {
            public_modules,
            item_bound: Regex::new(r"<Item([a-z]+::)")?,
            own_type: Regex::new(r"(pairsieve(?:::[a-z_]+)+)::[A-Z]\w*(?:<[^<>]*>)?")?,
            crate_path: Regex::new(
                r"\b(?:pairsieve::|(?:core|alloc|std|bytemuck)::(?:[a-z_]+::)*)",
            )?,
        })
    }

    fn shorten(&self, line: &str) -> String {
        let line = self.item_bound.replace_all(line, "<Item: $1");
        let line = self.own_type.replace_all(&line, |found: &Captures| {
            let is_public = self.public_modules.contains(&found[1]);
            if is_public { &found[0] } else { "(private)" }.to_owned()
        });
        self.crate_path
            .replace_all(&line, "")
            .replace("(private) + (private)", "(private)")
    }
}
