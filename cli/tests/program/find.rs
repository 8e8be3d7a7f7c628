//! `find`, and its files of boxes and points.

use pairsieve::Backend;

use crate::{FILTERS, Folder, Run, encodings, npy_file, sample};

/// Five boxes in a row, of which each touches the next. The last is also as wide as all the others.
pub const BOXES: &str = "0,0,1,9\n1,0,2,9\n2,0,3,9\n3,0,4,9\n-inf,9,5,10\n";
pub const POINTS: &str = "0,0,0\n1.5,0,0\n0,0,-1.5\n0,7,0\n0,0,2\n";
pub const OVERLAPS: &str = "0,1 0,4 2,3 2,4";
const NEIGHBORS: &str = "0,1 0,2";

pub fn find(filters: &str, shapes: impl AsRef<[u8]>, options: &str) -> Run {
    let folder = Folder::new()
        .with("filters", filters)
        .with("shapes", shapes);
    folder.run(&format!("find filters --verify {options}"))
}

/// Searches the points of a file called `shapes`, with no file of filters.
pub fn search(shapes: impl AsRef<[u8]>, options: &str) -> Run {
    let folder = Folder::new().with("shapes", shapes);
    folder.run(&format!("find --points shapes --verify {options}"))
}

pub fn boxes(shapes: impl AsRef<[u8]>) -> Run {
    boxes_with(shapes, "")
}

pub fn boxes_with(shapes: impl AsRef<[u8]>, options: &str) -> Run {
    find(
        &FILTERS
            .replace("4,1,0", "4,3,0")
            .replace("2,1,0", "8,1,0")
            .replace("1,6,0", "1,14,0"),
        shapes,
        &format!("--boxes shapes {options}"),
    )
}

fn points(shapes: impl AsRef<[u8]>) -> Run {
    find(FILTERS, shapes, "--points shapes --cutoff 1.5")
}

/// Two points of one body, or of none, a unit apart across the edge of a cell of 10.
fn across_the_edge(body: i32, options: &str) -> Run {
    let filters = format!("category,body\n1,{body}\n1,{body}\n");
    find(
        &filters,
        "0.5 1\n9.5 1\n",
        &format!("--points shapes {options}"),
    )
}

#[track_caller]
pub fn assert_finds(run: Run, pairs: &str) {
    let mut found = Vec::from_iter(run.stdout.lines());
    found.sort();
    assert_eq!(
        (run.status, &*found.join(" ")),
        (Some(0), pairs),
        "{}",
        run.stderr
    );
}

/// `rows` under `header`, with cell `k` of each in the place of the `k`th capital letter.
pub fn rewritten(rows: &str, header: &str, form: &str) -> String {
    let rewrite = |(n, row): (usize, &str)| {
        let cells = row.split(',').zip('A'..);
        let form = form.replace('N', &n.to_string());
        cells.fold(form, |form, (cell, letter)| form.replace(letter, cell)) + "\n"
    };
    format!(
        "{header}{}",
        String::from_iter(rows.lines().enumerate().map(rewrite))
    )
}

pub fn values(rows: &str) -> Vec<f64> {
    let cells = rows.trim().split([',', '\n']);
    cells.map(|cell| cell.parse().unwrap()).collect()
}

pub fn array(descr: &str, fortran_order: bool, shape: &str, values: &[f64]) -> Vec<u8> {
    let element = |&value: &f64| {
        let mut bytes = match &descr[1..] {
            "f4" => (value as f32).to_le_bytes().to_vec(),
            "f8" => value.to_le_bytes().to_vec(),
            kind => (value as i64).to_le_bytes()[..kind[1..].parse().unwrap()].to_vec(),
        };
        if descr.starts_with('>') {
            bytes.reverse();
        }
        bytes
    };
    npy_file(
        descr,
        fortran_order,
        shape,
        &Vec::from_iter(values.iter().flat_map(element)),
    )
}

#[test]
fn boxes_as_people_save_them() {
    for (header, form) in [
        ("", "A,B,C,D"),
        ("", " A  B  C  D # a remark\n"),
        ("", "A,B,-1,C,D,1"),
        ("Frame 12 of 30\n\n", "A;B;C;D"),
        ("xmin,xmax,ymin,ymax\n", "A,C,B,D"),
        ("# xmin xmax ymin ymax\n", "A,C,B,D"),
        (
            "# bounds in metres: xlo, xhi, ylo, yhi\n# saved today\n",
            "A C B D",
        ),
        (
            "name,Max X [m],Max Y [m],Min X [m],Min Y [m]\n",
            "box #N,C,D,A,B",
        ),
        (",x1,y1,x2,y2\n", "N,A,B,C,D"),
        (
            "lower.x\tlower.y\tupper.x\tupper.y\tmass\tage\n",
            "A\tB\tC\tD\t9\t-9",
        ),
    ] {
        assert_finds(boxes(rewritten(BOXES, header, form)), OVERLAPS);
    }
}

#[test]
fn points_as_people_save_them() {
    for (header, form) in [
        ("", "A B C"),
        ("", "AD+00 Be0 \"C\""),
        ("id,z,y,x,vx\n", "N,C,B,A,5"),
        ("# id x y z\n", "N A B C"),
        ("x [nm] y [nm] z [nm]\n", "A B C"),
        ("   x y z\n", "N A B C"),
        ("5\n", "A B C"),
        ("2024\nsurvey of the yard\n\nid x y z\n", "N A B C"),
        ("5\nelement z y x\n", "argon C B A"),
        ("5\nelement pos_x pos_y pos_z\n", "argon A B C"),
    ] {
        assert_finds(points(rewritten(POINTS, header, form)), NEIGHBORS);
    }
    assert_finds(
        points(POINTS.replace(',', ";").replace('.', ",")),
        NEIGHBORS,
    );
    for text in encodings(&format!("Größe\nx,y,z\n{POINTS}")) {
        assert_finds(points(text), NEIGHBORS);
    }
    let flat = points(format!("x,y,radius\n{POINTS}"));
    flat.says(&["ignored columns: `radius`", "in 2D"]);
    assert_finds(flat, "0,1 0,2 0,4");
}

#[test]
fn names_that_are_not_understood_are_refused() {
    for header in [
        "x,y,w,h",
        "# x y width height",
        "a,b,c,d",
        "left,top,right,bottom",
        "xmin,ymin,xmax,xmax",
    ] {
        boxes(format!("{header}\n{BOXES}")).fails(&["shapes: line 1", "xmin,ymin,xmax,ymax"]);
    }
    boxes(format!("# xmin xmax ymin ymax zmin zmax\n{BOXES}")).fails(&["line 1", "--columns"]);
    boxes(rewritten(BOXES, "xmin,ymin,zmin,xmax,ymax\n", "A,B,0,C,D")).fails(&["unclear"]);
    points(format!("r,theta,phi\n{POINTS}")).fails(&["line 1", "`x,y,z`"]);
    points(rewritten(POINTS, "", "N A B C")).fails(&["line 1: 4 columns without names"]);
    points(rewritten(POINTS, "id x y z\n", "-N A B C")).fails(&["line 3", "sort the rows"]);
}

#[test]
fn arrays_of_every_type_and_order() {
    let transposed = |values: &[f64], columns: &[usize]| {
        let column = |&first: &usize| values[first..].iter().step_by(columns.len()).copied();
        Vec::from_iter(columns.iter().flat_map(column))
    };
    for descr in ["<f4", ">f4", "<f8", ">f8", "|i1", ">i2", "<i4", "<i8"] {
        let rows = values(&BOXES.replace("inf", "3"));
        assert_finds(boxes(array(descr, false, "(5, 4)", &rows)), OVERLAPS);
        assert_finds(boxes(array(descr, false, "(5, 2, 2)", &rows)), OVERLAPS);
        assert_finds(
            boxes(array(
                descr,
                true,
                "(5, 4)",
                &transposed(&rows, &[0, 1, 2, 3]),
            )),
            OVERLAPS,
        );
        assert_finds(
            boxes(array(
                descr,
                true,
                "(5, 2, 2)",
                &transposed(&rows, &[0, 2, 1, 3]),
            )),
            OVERLAPS,
        );
        assert_finds(
            points(array(
                descr,
                true,
                "(5, 3)",
                &transposed(&values(POINTS), &[0, 1, 2]),
            )),
            NEIGHBORS,
        );
    }
}

#[test]
fn a_bad_array_is_refused() {
    let sound = array("<f8", false, "(5, 3)", &values(POINTS));
    points(&sound[..sound.len() - 1]).fails(&["shapes: the array is cut short"]);
    points([&sound[..], &sound].concat()).fails(&["more data follows"]);
    boxes(&sound).fails(&["shape (5, 3), but boxes need"]);
    points(array("<f8", false, "(4000000000, 3)", &[])).fails(&["4000000000 rows", "5 shapes"]);
    points(npy_file("<f2", false, "(5, 3)", &[0; 30])).fails(&["`<f2`", "float64"]);
    points(npy_file("<i8", false, "(5, 3)", &[1; 120]))
        .fails(&["row 0", "does not fit a 64-bit float"]);
    let with_nan = values(&POINTS.replace('7', "NaN"));
    points(array("<f4", false, "(5, 3)", &with_nan)).fails(&["shapes: row 3: in y", "NaN"]);
}

#[test]
fn a_bad_row_is_named() {
    for (value, cause) in [
        ("nan", "NaN"),
        ("inf", "infinite"),
        ("x", "`x` is not a number"),
        ("", "column 2"),
        ("7,7", "has 4"),
    ] {
        let text = format!("x,y,z\n\n{}", POINTS.replace('7', value));
        points(text).fails(&["shapes: line 6 (shape 3)", cause]);
    }
    points(POINTS.replace(',', " ").replace('7', "7,000")).fails(&["line 4", "thousands"]);
    boxes(BOXES.replace("3,0,4", "4,0,3")).fails(&["line 4 (shape 3): in x", "above the upper"]);
    points(&POINTS[6..]).fails(&["4 rows", "5 shapes"]);
    points(POINTS.repeat(2)).fails(&["line 6", "more rows"]);
}

#[test]
fn a_periodic_cell() {
    for cell in [
        "10",
        "10,4",
        "10 4 --periodic x",
        "10,0,-3,4",
        "10 0 0 0 --periodic x",
    ] {
        assert_finds(
            across_the_edge(-1, &format!("--cutoff 1 --shifts --cell {cell}")),
            "0,1,-1,0",
        );
    }
    assert_finds(across_the_edge(-1, "--cutoff 1 --cell 10 --periodic y"), "");
    let far = "--cutoff 9 --cell 10 --periodic x --shifts";
    assert_finds(across_the_edge(-1, far), "0,1,-1,0 0,1,0,0");
    assert_finds(across_the_edge(7, far), "");
    assert_finds(
        across_the_edge(7, &format!("{far} --exclude-nearest-only")),
        "0,1,0,0",
    );
    across_the_edge(-1, "--cutoff 1 --cell 10 --shifts --rows full").prints("0,1,-1,0\n1,0,1,0\n");
}

#[test]
fn a_periodic_axis_needs_a_length() {
    for cell in ["10,-1", "10,0", "-10", "0", "-1,4 --periodic x", "10,0,0,0"] {
        across_the_edge(-1, &format!("--cutoff 1 --cell={cell}")).fails(&["--cell", "--periodic"]);
    }
    for cell in ["10,-1 --periodic x", "10,0,0,-4"] {
        assert_finds(
            across_the_edge(-1, &format!("--cutoff 1 --shifts --cell {cell}")),
            "0,1,-1,0",
        );
    }
    let gromacs = "--points shapes --cutoff 1 --cell 9,8,7,0,0,3,0,-3,4";
    find(FILTERS, POINTS, gromacs).fails(&[".gro", "9,0,0,3,8,0,-3,4,7"]);
}

#[test]
fn bad_settings_are_named() {
    for (options, cause) in [
        ("--cutoff -1", "--cutoff must be positive"),
        ("--cutoff nan", "--cutoff must be positive"),
        ("--cutoff 1 --cell 1,2,3", "--cell has 3 numbers"),
        ("--cutoff 1 --cell 1,2,2,4", "--cell "),
        ("--cutoff 1 --cell 10 --periodic z", "in 2D"),
        ("--cutoff 1 --shifts", "need --cell"),
        ("--cutoff 1 --periodic x", "need --cell"),
        ("--cutoff 1 --owned 3", "--owned is more"),
        ("--cutoff 9 --max-pairs 0", "--max-pairs"),
    ] {
        across_the_edge(-1, options).fails(&[cause]);
    }
    for options in [
        "",
        "--points p",
        "--boxes b --points p --cutoff 1",
        "--boxes b --cutoff 1",
        "--boxes b --shifts",
        "--points p --cutoff 1 --radii r",
        "--boxes b --radii r",
        "--boxes b --distances",
        "--boxes b --between a b --owned 1",
    ] {
        assert_eq!(find(FILTERS, "", options).status, Some(2), "{options}");
    }
}

#[test]
fn ghosts_rows_and_exclusions() {
    let folder = sample()
        .with("points", "0 0\n".repeat(5))
        .with("excluded", "3,0\n");
    let run = |options| {
        folder.run(&format!(
            "find filters.csv --points points --cutoff 1 --verify {options}"
        ))
    };
    assert_finds(run("--exclude excluded"), "0,1 0,2 0,4");
    assert_finds(run("--rows full --owned 2"), "0,1 0,2 0,3 0,4 1,0");
    assert_finds(run("--rows half --owned 0"), "");
    run("--emit count")
        .prints("4\n")
        .says(&["4 kept, among 5 points in 2D", "verified: every pair"]);
    for (options, count) in [
        ("", "4\n"),
        ("--rows full", "8\n"),
        ("--rows full --owned 2", "5\n"),
    ] {
        let arguments = "find filters.csv --points points --cutoff 1 --emit count";
        folder.run(&format!("{arguments} {options}")).prints(count);
    }
}

#[test]
fn every_backend_and_thread_count_writes_the_same() {
    let point = |k: u32| format!("{} {} {}\n", k % 31, k / 31 % 37, k / 1147);
    let folder = Folder::new()
        .with(
            "filters",
            format!("category,mask\n{}", "1,3\n2,1\n".repeat(20_000)),
        )
        .with("points", String::from_iter((0..40_000).map(point)));
    let run = |options: &str| {
        folder.run(&format!(
            "find filters --points points --cutoff 1 {options}"
        ))
    };
    let first = run("--threads 1 --backend scalar");
    assert!(first.stdout.lines().count() > 100_000, "{}", first.stderr);
    for backend in Backend::ALL.iter().filter(|backend| backend.is_available()) {
        let other = run(&format!("--threads 2 --backend {backend}"));
        assert!(other.says(&[&format!("{backend}, 2 threads")]).stdout == first.stdout);
    }
}

#[test]
fn results_as_an_array_and_as_json() {
    let folder = Folder::new().with("filters", "category\n1\n1\n");
    let arguments =
        "find filters --points - --cutoff 1 --cell 10 --shifts --verify -o out.npy --json out.json";
    folder
        .run_with_stdin(arguments, "0.5 1 0\n9.5 1 0\n")
        .prints("");
    let bytes = folder.read("out.npy");
    let array = npyz::NpyFile::new(&bytes[..]).unwrap();
    assert_eq!(array.shape(), [1, 5]);
    assert_eq!(array.into_vec::<i64>().unwrap(), [0, 1, -1, 0, 0]);
    let json: serde_json::Value = serde_json::from_slice(&folder.read("out.json")).unwrap();
    let counts = ["shapes", "dimensions", "kept", "verified_shapes"].map(|key| json[key].as_u64());
    assert_eq!(counts, [2, 3, 1, 2].map(Some));
}

#[test]
fn a_failure_harms_no_file() {
    let folder = sample().with("points", POINTS).with("old", "old");
    for (options, cause) in [
        ("--max-pairs 1 -o old", "limit of 1"),
        ("--max-pairs 1 --json old", "limit of 1"),
        ("-o old --json ./old", "same file"),
        ("-o points", "also an input"),
        ("--json points", "also an input"),
    ] {
        folder
            .run(&format!(
                "find filters.csv --points points --cutoff 2 {options}"
            ))
            .fails(&[cause]);
        assert_eq!(
            [folder.read("old"), folder.read("points")],
            ["old", POINTS].map(str::as_bytes)
        );
        assert_eq!(folder.names().len(), 4);
    }
}
