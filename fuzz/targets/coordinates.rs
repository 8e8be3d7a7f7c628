//! Files of boxes and points. Each frame that is read must give each shape every value.
#![no_main]

use pairsieve_cli::input::Source;
use pairsieve_cli::input::coordinates::{self, Frame, Kind, Request, Values};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let chosen = ["2", "x", "1", "4"].map(String::from);
    for (kind, columns, radii, shapes) in [
        (Kind::Points, &chosen[..0], None, None),
        (Kind::Points, &chosen[..0], chosen.last(), Some(2)),
        (Kind::Points, &chosen[..2], None, None),
        (Kind::Boxes, &chosen[..0], None, Some(2)),
        (Kind::Boxes, &chosen[..], None, None),
    ] {
        let request = Request {
            kind,
            file_name: "FILE",
            shapes,
            columns,
            radii,
            wants: &|name| name.len() % 2 == 0,
        };
        let mut has_next = true;
        let mut check = |frame: Frame| {
            let len = match &frame.values {
                Values::F32(values) => values.len(),
                Values::F64(values) => values.len(),
            };
            let width = frame.axes * kind as usize + radii.iter().len();
            assert!(has_next && (2..=3).contains(&frame.axes));
            assert!(shapes.is_none_or(|shapes| shapes == frame.shapes));
            assert_eq!(len, frame.shapes * width);
            assert!(frame.lines.is_empty() || frame.lines.len() == frame.shapes);
            for column in &frame.columns {
                (0..frame.shapes).for_each(|shape| _ = column.cell(shape));
            }
            has_next = frame.has_next;
            true
        };
        let outcome = coordinates::read(Source::stream(bytes), &request, &mut check);
        assert!(outcome.is_err() || !has_next);
    }
});
