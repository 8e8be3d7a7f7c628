//! Names the files that people pass by mistake, or that cannot be read whole.

use anyhow::{Result, bail, ensure};
use memchr::memmem;

const NPY: &str = "an .npy array, where text is expected; are the arguments in the right order?";
const ZIP: &str = "a zip archive, such as .xlsx or .npz, where text is expected; save it as CSV";
const GZIP: &str = "compressed; pipe it through `gunzip` and read standard input as `-`";
const GODOT: &str = "a Godot scene or project, which is not read, as instanced scenes hide their layers; \
    list each body's `collision_layer` and `collision_mask` in a table, and use --engine godot";
const USD: &str = "a USD stage, which is not read, as its filters are composed from other layers; \
    export each collider's filter to a table from the simulator";
const MJCF: &str =
    "an MJCF model, which only MuJoCo can compile; in Python, use `pairsieve.mujoco.table(model)`";
const URDF: &str = "a URDF robot, which has no collision filters; list its shapes in a table with \
    each link as their `body`, and give its SRDF to --exclude";
const SRDF: &str = "an SRDF, which holds exclusions; give it to --exclude";
const UNITY: &str =
    "a Unity asset; --layers reads DynamicsManager.asset or Physics2DSettings.asset";

/// How a file starts, what else it holds, and what it then is. The first match counts.
const KINDS: [(&[u8], &str, &str); 16] = [
    (b"\x93NUMPY", "", NPY),
    (b"PK\x03\x04", ".usd", USD),
    (b"PK\x03\x04", "", ZIP),
    (b"\x1f\x8b", "", GZIP),
    (b"#usda", "", USD),
    (b"PXR-USDC", "", USD),
    (b"[gd_", "", GODOT),
    (b"RSRC", "", GODOT),
    (b"config_version=", "", GODOT),
    (b";", "\nconfig_version=", GODOT),
    (b"<", "<mujoco", MJCF),
    (b"<", "<disable_", SRDF),
    (b"<", "<group", SRDF),
    (b"<", "<robot", URDF),
    (b"<?xml", "", "XML; save the values as CSV"),
    (b"%YAML", "unity3d", UNITY),
];

/// Fails if `start`, the first part of a file, shows it to be one of these.
pub fn refuse(start: &[u8]) -> Result<()> {
    for (first, inside, what) in KINDS {
        let holds = || memmem::find(start, inside.as_bytes()).is_some();
        if start.trim_ascii_start().starts_with(first) && holds() {
            bail!("this is {what}");
        }
    }
    let is_text = !start.iter().take(4).any(|&byte| byte == 0);
    ensure!(
        is_text,
        "this is binary data, or UTF-16 without a byte-order mark; save it as UTF-8 text"
    );
    Ok(())
}
