//! Mistakes and scenes that people bring to a collision filter.

use crate::{Folder, filter};

fn table(rows: &str) -> String {
    format!("category,mask,group\n{}\n", rows.replace(' ', "\n"))
}

#[test]
fn high_bits_are_kept_or_refused_but_never_cut() {
    for (bit, engine, range) in [(24, "box2d2", "0 to 15"), (40, "matter", "0 to 31")] {
        for value in [format!("1<<{bit}"), (1_u64 << bit).to_string()] {
            let filters = table(&format!("{value},ALL,0 1,{value},0"));
            filter(&filters, "0,1", "").prints("0,1\n");
            filter(&filters, "0,1", &format!("--engine {engine}")).fails(&[
                "line 2 (shape 0)",
                "category",
                range,
            ]);
        }
    }
    filter("maskBits\n-70000\n", "", "--engine box2d2")
        .fails(&["maskBits: `-70000` is out of range"]);
    filter(table("1,1,32768"), "", "--engine box2d2").fails(&[
        "line 2",
        "group 32768",
        "-32768 to 32767",
    ]);
    filter(table("1,1,1"), "", "--engine bullet").fails(&["line 2", "group 1", "no groups"]);
}

#[test]
fn a_category_of_zero_hits_nothing() {
    filter(table("0,ALL,0 1,ALL,0"), "0,1", "").prints("");
}

#[test]
fn each_negative_group_ignores_only_itself() {
    let filters = table("1,ALL,-1 1,ALL,-1 1,ALL,-2 1,ALL,0");
    filter(filters, "0,1\n0,2\n0,3", "").prints("0,2\n0,3\n");
}

#[test]
fn a_bit_number_out_of_range_never_wraps() {
    filter(table("1<<36,ALL,0"), "", "--engine godot").fails(&["bit 36", "0 to 31"]);
    filter(table("1,1<<-1,0"), "", "--engine godot").fails(&["mask", "bit -1", "0 to 31"]);
    filter(table("1<<64,1,0"), "", "").fails(&["bit 64", "0 to 63"]);
    filter("layer\n36\n", "", "--engine godot").fails(&["layer `36`", "0 to 31"]);
}

#[test]
fn values_that_check_doubts_are_still_filtered_as_written() {
    filter(table("2,ALL,0 1,0x0016,0 0x0016,ALL,0"), "0,1", "").prints("0,1\n");
    filter(table("5,7,0 6,7,0"), "0,1", "").prints("0,1\n");
    filter(table("4,2,0 1,ALL,0"), "0,1", "").prints("");
    filter(table("1,0,1 2,0,1"), "0,1", "").prints("0,1\n");
}

#[test]
fn the_summary_names_the_rule_that_made_the_difference() {
    let filters = table("1,0,0 2,1,0");
    filter(&filters, "0,1", "--engine bullet")
        .prints("")
        .says(&["bullet: masks AND"]);
    filter(&filters, "0,1", "--engine pybullet")
        .prints("0,1\n")
        .says(&["pybullet: masks OR"]);
}

#[test]
fn missing_fields_take_the_engines_defaults_and_say_so_once() {
    let filters = r#"[{"category": 2}, {}]"#;
    let run = filter(filters, "0,1", "--engine matter");
    run.prints("0,1\n")
        .says(&["category 0x1 for 1, mask 0xffffffff for 2, group 0 for 2 of 2 shapes"]);
    assert_eq!(run.stderr.matches("defaults").count(), 1);
    filter(
        r#"[{"category": 2}, {"category": 2}]"#,
        "0,1",
        "--engine mujoco",
    )
    .prints("")
    .says(&["mask 0x1 for 2"]);
}

#[test]
fn a_misspelt_field_gets_a_suggestion() {
    filter(r#"[{"categories": 0, "maskBits": 65535}]"#, "", "")
        .fails(&["`categories`", "did you mean `categoryBits`"]);
}

#[test]
fn one_body_beats_a_positive_group() {
    filter(
        "category,mask,group,body\n1,ALL,5,0\n1,ALL,5,0\n1,ALL,5,1\n",
        "0,1\n0,2",
        "",
    )
    .prints("0,2\n");
}

#[test]
fn the_breakdown_shows_what_floods_the_broad_phase() {
    let filters = format!("name,category,mask\n{}peg,1,2\n", "ball,2,1\n".repeat(1000));
    let pairs: String = (0..=1000)
        .flat_map(|a| (a + 1..=1000).map(move |b| format!("{a},{b}\n")))
        .collect();
    let kept: String = (0..1000).map(|ball| format!("{ball},1000\n")).collect();
    let ball = "(category 0x2, mask 0x1, like `ball`)";
    let flood = format!("499500   99.8%  {ball} against {ball}");
    filter(filters, pairs, "--breakdown")
        .prints(&kept)
        .says(&["500500 in, 1000 kept", &flood]);
}

#[test]
fn an_exclusion_drops_its_pair_in_either_order() {
    let folder = Folder::new()
        .with("geoms.csv", "contype,conaffinity\n1,1\n1,1\n1,1\n1,1\n")
        .with("pairs.txt", "0,1\n2,3\n3,2\n1,2\n0,3\n")
        .with("excluded.txt", "2 3\n")
        .with("bad.txt", "2 3\n1 4\n");
    let command = "filter geoms.csv pairs.txt --engine mujoco --verify --exclude";
    folder
        .run(&format!("{command} excluded.txt"))
        .prints("0,1\n1,2\n0,3\n")
        .has_no_warning();
    folder
        .run(&format!("{command} bad.txt"))
        .fails(&["bad.txt: line 2", "index 4"]);
}

#[test]
fn cloned_worlds_share_only_the_ground() {
    let filters = "name,world\nA,0\nB,0\nC,4095\nground,-1\n";
    filter(filters, "0,1\n0,3\n2,3\n0,2\n", "").prints("0,1\n0,3\n2,3\n");
}

#[test]
fn molecule_ids_serve_as_bodies_or_as_worlds() {
    filter("body\n7\n7\n9\n", "0,1\n0,2\n", "").prints("0,2\n");
    filter("world\n7\n7\n9\n", "0,1\n0,2\n", "").prints("0,1\n");
}

#[test]
fn two_static_shapes_never_collide() {
    filter(
        "category,static\n1,1\n1,TRUE\n1,0\n1,\n",
        "0,1\n0,2\n1,3\n",
        "",
    )
    .prints("0,2\n1,3\n");
    filter("category,static\n1,2\n", "", "").fails(&["line 2", "static: `2`"]);
}

#[test]
fn a_mode_counts_only_under_rapier() {
    let filters = "category,mask,mode\n1,0,or\n2,1,Or\n2,1,and\n2,1,\n";
    filter(filters, "0,1\n0,2\n0,3\n", "--engine rapier")
        .prints("0,1\n")
        .has_no_warning();
    filter(filters, "0,1\n", "").fails(&["`mode` suggests --engine rapier"]);
    filter(filters, "0,1\n", "--engine matter")
        .prints("")
        .says(&["warning", "--engine rapier"]);
    filter("category,mode\n1,xor\n", "", "").fails(&["mode: `xor`"]);
}
