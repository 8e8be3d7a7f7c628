//! Filters as JSON, and each engine's own field names.

use crate::{KEPT, PAIRS, as_shown, encodings, filter};

const ROWS: [[i64; 3]; 5] = [[1, 6, 0], [2, 1, 0], [4, 1, 0], [2, 7, -8], [2, 7, -8]];

/// The sample scene, one line a shape, with each filter's members put in the place of `@`.
fn scene(element: &str) -> String {
    let members = ROWS.map(|[c, m, g]| format!(r#""category": {c}, "mask": {m}, "group": {g}"#));
    format!(
        "[{}]\n",
        members
            .map(|members| element.replace('@', &members))
            .join(",\n")
    )
}

#[test]
fn an_array_of_filters_in_any_encoding() {
    for bytes in encodings(&scene(r#"{"name": "Tür", @}"#)) {
        let name = as_shown("`Tür`", &bytes);
        filter(bytes, PAIRS, "--breakdown")
            .prints(KEPT)
            .says(&[&name])
            .has_no_warning();
    }
    filter("[]", "", "").prints("");
}

#[test]
fn an_array_of_objects_that_hold_a_filter() {
    for element in [
        r#"{"label": "a", "mass": 2.5, "collisionFilter": {@}, "position": {"x": 1}, "parts": [{}]}"#,
        r#"{"filter": {@}}"#,
        r#"{"collision": {@}}"#,
        r#"{"solver_groups": {"memberships": 0}, "collision_groups": {@}}"#,
    ] {
        filter(scene(element), PAIRS, "").prints(KEPT);
    }
    let bodies = r#"[{"body": 1, "filter": {}}, {"body": 1, "filter": {}}, {"isStatic": true}, {"static": 1}]"#;
    filter(bodies, "0,1\n2,3\n0,2\n", "").prints("0,2\n");
}

#[test]
fn an_object_of_named_shapes() {
    let filters = r#"{"generator_info": "an editor",
        "crate": {"collisionFilter": {"category": -2147483648, "mask": 1}},
        "floor": {"collisionFilter": {"category": 1, "mask": 4294967295}}}"#;
    filter(filters, "0,1\n0,0\n", "--engine matter --breakdown")
        .prints("0,1\n")
        .says(&["`crate`"]);
}

#[test]
fn values_of_64_bits_are_exact() {
    let filters = r#"[{"maskBits": 18446744073709551614}, {"categoryBits": 1}, {"categoryBits": "0x2"},
        {"categoryBits": 9223372036854775809, "groupIndex": null}]"#;
    filter(filters, "0,1\n0,2\n0,3\n", "--engine box2d3").prints("0,2\n0,3\n");
    filter(r#"[{"mask": 18446744073709552000}]"#, "", "").fails(&["mask: `18446744073709552000`"]);
    filter(r#"[{"mask": 1.8446744073709552e19}]"#, "", "").fails(&["rounded"]);
}

#[test]
fn an_exact_integer_gets_a_warning_at_most() {
    let filters = r#"[{"category": 72057594037927940}, {"mask": 4}]"#;
    filter(filters, "0,1\n", "")
        .prints("0,1\n")
        .says(&["warning"]);
}

#[test]
fn names_of_another_engine_pass_where_the_verdicts_agree() {
    filter("contype,conaffinity\n1,1\n1,1\n0,0\n", "0,1\n0,2\n", "")
        .prints("0,1\n")
        .says(&["warning", "--engine mujoco"]);
    filter("contype\n2\n2\n", "", "").fails(&["--engine mujoco"]);
    filter(
        "geom_contype,geom_group\n1,3\n2,3\n",
        "1,1\n0,0\n",
        "--engine mujoco",
    )
    .prints("0,0\n");
    filter(
        "mask,group\n1,9223372036854775808\n1,9223372036854775808\n1,1\n",
        "0,1\n0,2\n",
        "--engine chipmunk",
    )
    .prints("0,2\n");
}

#[test]
fn names_that_engines_share_pass_only_where_all_of_them_agree() {
    let header = "collisionFilterGroup,collisionFilterMask";
    let one_way = format!("{header}\n1,0\n2,1\n");
    filter(&one_way, "0,1", "").fails(&["--engine bullet or --engine pybullet"]);
    filter(&one_way, "0,1", "--engine pybullet").prints("0,1\n");
    filter(format!("{header}\n1,2\n2,1\n"), "0,1", "").prints("0,1\n");
    filter("category,collision_mask\n1,0\n2,1\n", "0,1", "").fails(&["--engine godot"]);
    filter("collisionCategory,collisionMask\n1,0\n2,1\n", "0,1", "").prints("");
    // MuJoCo's group is for drawing, but here it would keep the pair.
    filter("contype,conaffinity,group\n1,0,3\n2,0,3\n", "0,1", "").fails(&["--engine mujoco"]);
}

#[test]
fn each_circle_and_polygon_of_an_export_for_matter_is_a_shape() {
    let body = |is_static: bool, fixtures: &str| {
        format!(
            r#"{{"type": "fromPhysicsEditor", "isStatic": {is_static}, "fixtures": [{fixtures}],
            "collisionFilter": {{"group": 0, "category": 1, "mask": 255}}}}"#
        )
    };
    let cart = body(
        false,
        r#"{"label": "wheel", "circle": {}}, {"vertices": [[{"x": 0}]]}"#,
    );
    let wall = body(true, r#"{"vertices": [[{"x": 0}], [{"x": 1}]]}"#);
    for export in [
        format!(r#"{{"generator_info": "an editor", "cart": {cart}, "wall": {wall}}}"#),
        format!("[{cart}, {wall}]"),
    ] {
        filter(&export, "0,1\n0,2\n1,3\n2,3\n", "")
            .prints("0,2\n1,3\n")
            .has_no_warning();
        filter(&export, "0,4\n", "").fails(&["table of 4 shapes"]);
    }
    filter(format!("[{}]", body(false, "{}")), "", "").fails(&["line 1", "needs a `circle`"]);
}

#[test]
fn an_object_of_unknown_fields_is_no_default_shape() {
    for element in [
        r#"{"radius": 1}"#,
        r#"{"name": "a", "filter": {"bits": 1}}"#,
    ] {
        filter(format!(r#"[{{"mask": 1}}, {element}]"#), "", "")
            .fails(&["(shape 1)", "no field such as"]);
    }
}

#[test]
fn each_engines_names_in_both_formats() {
    for (engine, category, mask, suggests_another_rule) in [
        ("box2d2", "categoryBits", "maskBits", false),
        ("planck", "filterCategoryBits", "filterMaskBits", false),
        (
            "matter",
            "collisionFilter.category",
            "collisionFilter.mask",
            false,
        ),
        ("unity", "BelongsTo", "CollidesWith", false),
        ("rapier", "memberships", "filter", false),
        ("avian", "memberships", "filters", false),
        (
            "bullet",
            "m_collisionFilterGroup",
            "m_collisionFilterMask",
            true,
        ),
        ("chipmunk", "categories", "mask", true),
        ("ode", "category_bits", "collide_bits", true),
        ("mujoco", "contype", "conaffinity", true),
        ("godot", "collision_layer", "collision_mask", true),
    ] {
        let table = format!("{category},{mask}\n1,2\n2,1\n4,1\n");
        let objects = [(1, 2), (2, 1), (4, 1)]
            .map(|(c, m)| format!(r#"{{"{category}": {c}, "{mask}": {m}}}"#));
        for filters in [table, format!("[{}]", objects.join(","))] {
            filter(&filters, "0,1\n1,2\n", &format!("--engine {engine}"))
                .prints("0,1\n")
                .has_no_warning();
            // Only an OR rule keeps 1,2 or 0,2, and names never select one.
            let run = filter(&filters, "0,1\n1,2\n0,2\n", "");
            match engine {
                "bullet" | "ode" | "mujoco" | "godot" => run.fails(&["the verdicts differ"]),
                _ => _ = run.prints("0,1\n"),
            }
            assert_eq!(
                run.stderr.contains(&format!("--engine {engine}")),
                suggests_another_rule,
                "{run:?}"
            );
        }
    }
    filter("filterGroupIndex\n-1\n-1\n", "0,1", "").prints("");
    filter("collision_group\n1\n2\n-1\n", "0,1\n0,2", "--engine newton")
        .prints("0,2\n")
        .has_no_warning();
}

#[test]
fn unclear_json_is_refused_with_its_place() {
    for (filters, cause) in [
        (
            "[{},\n{\"mask\": true}]",
            "line 2 (shape 1): mask: `true` is not a number",
        ),
        (r#"[{"mask": [1, 2]}]"#, "mask: `[1, 2]` is a list"),
        (r#"[{"mask": {"bits": 1}}]"#, "`mask` is an object"),
        (r#"[{"mask": 1, "mask": 2}]"#, "give the same field"),
        (
            r#"[{"mask": 1, "filter": {"mask": 2}}]"#,
            "give the same field",
        ),
        (
            r#"[{"a": {"mask": 1}, "b": {"mask": 2}}]"#,
            "both `a` and `b` hold a filter",
        ),
        (
            r#"[{"collisionFilter": {"catgory": 1}}]"#,
            "did you mean `category`",
        ),
        (r#"[{"fixtures": [{"mask": 1}]}]"#, "only `fixtures`"),
        ("[[1, 6, 0]]", "an element is `[1, 6, 0]`"),
        (r#"{"shapes": []}"#, "an object with the key `shapes`"),
        (r#"{"category": {"0": 1}}"#, r#"orient="records""#),
        ("[{},\n]", "line 2"),
        ("[{}", "not valid JSON"),
        (
            "// saved today\n{\"bodies\": []}",
            "line 2: JSON starts here",
        ),
        (
            "// saved today\n[{\"mask\": 1}]",
            "line 2: JSON starts here",
        ),
    ] {
        filter(filters, "", "").fails(&["filters: ", cause]);
    }
    let nested = |depth: usize| {
        format!(
            r#"[{{"mask": 1, "x": {}{}}}]"#,
            "[".repeat(depth - 2),
            "]".repeat(depth - 2)
        )
    };
    filter(nested(64), "0,0", "").prints("0,0\n");
    filter(nested(65), "", "").fails(&["nested deeper than the limit of 64"]);
    filter("[".repeat(1_000_000), "", "").fails(&["nested deeper than the limit of 64"]);
}

#[test]
fn an_object_of_defaults_is_not_taken_for_a_shape() {
    let filters = r#"{"defaults": {"mask": 2}, "wall": {"filter": {"category": 2}}}"#;
    filter(filters, "", "").fails(&["an object with the key `defaults`"]);
}
