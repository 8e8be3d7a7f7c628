//! Records how the program is compiled, for the results of `pairsieve bench`.

use std::env::var;
use std::process::Command;

fn main() {
    let version = Command::new(var("RUSTC").unwrap_or("rustc".into()))
        .arg("--version")
        .output();
    let compiler = version.map_or("unknown".into(), |output| {
        String::from_utf8_lossy(&output.stdout).into_owned()
    });
    println!("cargo::rustc-env=BUILD_COMPILER={}", compiler.trim());
    for (name, source) in [
        ("TARGET", "TARGET"),
        ("TARGET_FEATURES", "CARGO_CFG_TARGET_FEATURE"),
        ("OPT_LEVEL", "OPT_LEVEL"),
        ("FLAGS", "CARGO_ENCODED_RUSTFLAGS"),
    ] {
        println!(
            "cargo::rustc-env=BUILD_{name}={}",
            var(source).unwrap_or_default().replace('\x1f', " ")
        );
    }
    println!("cargo::rerun-if-changed=build.rs");
}
