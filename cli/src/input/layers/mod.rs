//! Layers files: which named layers collide.

mod toml;
mod unity;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use pairsieve::Layers;

use super::lines::Lines;
use super::{foreign, with_file};

/// Room for the most layers, each listing half of the others.
const MAX_BYTES: u64 = 128 << 20;

pub fn read(path: &Path) -> Result<Layers> {
    with_file(path, |bytes| {
        let text = Lines::new(bytes)?.into_text(MAX_BYTES)?;
        match text.lines().any(|line| line.starts_with("%YAML")) {
            true => unity::read(&text, path),
            false => parse(&text),
        }
    })
}

/// Reads TOML, or the JSON that `pairsieve layers` prints.
pub fn parse(text: &str) -> Result<Layers> {
    #[derive(serde::Deserialize)]
    struct Printed {
        version: u64,
        layers: Vec<Layer>,
    }
    #[derive(serde::Deserialize)]
    struct Layer {
        name: String,
        collides_with: Vec<String>,
    }

    foreign::refuse(text.as_bytes())?;
    if !text.trim_start().starts_with('{') {
        return toml::parse(text);
    }
    let Printed { version, layers } =
        serde_json::from_str(text).context("not TOML, nor JSON from `pairsieve layers`")?;
    ensure!(version == 1, "this pairsieve reads only version 1");
    let lists = layers.into_iter().map(|one| (one.name, one.collides_with));
    Ok(Layers::new(lists)?)
}
