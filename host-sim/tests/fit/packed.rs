//! Workbooks and archives.

use crate::motion::table;
use crate::{assert_near, pendulo};
use std::io::{Cursor, Write};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

/// Each cell's row and column from 0, and its text or number.
type Cells = Vec<(u32, u32, String)>;

const LOG: &str = "Time (s),Position (cm)\n0,150\n0.25,-12.5\n0.5,275\n0.75,50\n";
/// As phyphox adds, after two pauses.
const EVENTS: &str = "event,experiment time\nSTART,0\nPAUSE,1\nSTART,1\nPAUSE,2\n";

fn cells(csv: &str, top: u32, left: u32) -> Cells {
    let rows = (top..).zip(csv.lines());
    let cells = rows.flat_map(|(row, line)| {
        let cells = (left..).zip(line.split(','));
        cells.map(move |(column, text)| (row, column, text.to_owned()))
    });
    cells.collect()
}

fn zip(files: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for &(name, text) in files {
        (archive.start_file(name, SimpleFileOptions::default())).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// A number after `@` is formatted as a time.
fn xlsx(sheets: &[(&str, Cells)]) -> Vec<u8> {
    const KINDS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    fn letters(column: u32) -> String {
        let before = (column / 26).checked_sub(1).map_or(String::new(), letters);
        format!("{before}{}", char::from(b'A' + (column % 26) as u8))
    }
    let cell = |(row, column, text): &(u32, u32, String)| {
        let content = match (text.parse::<f64>(), text.strip_prefix('@')) {
            (Ok(number), _) => format!("><v>{number}</v>"),
            (_, Some(days)) => format!(" s='1'><v>{days}</v>"),
            _ => format!(" t='inlineStr'><is><t>{text}</t></is>"),
        };
        format!("<c r='{}{}'{content}</c>", letters(*column), row + 1)
    };
    let link = |id: &str, kind: &str, target: &str| {
        format!("<Relationship Id='{id}' Type='{KINDS}/{kind}' Target='{target}'/>")
    };
    let (mut names, mut links, mut files) = (String::new(), String::new(), Vec::new());
    for (id, (name, cells)) in (1..).zip(sheets) {
        let path = format!("worksheets/sheet{id}.xml");
        names += &format!("<sheet name='{name}' sheetId='{id}' r:id='r{id}'/>");
        links += &link(&format!("r{id}"), "worksheet", &path);
        let rows = cells.chunk_by(|a, b| a.0 == b.0).map(|row| {
            let cells: String = row.iter().map(cell).collect();
            format!("<row r='{}'>{cells}</row>", row[0].0 + 1)
        });
        let rows: String = rows.collect();
        let sheet = format!("<worksheet><sheetData>{rows}</sheetData></worksheet>");
        files.push((format!("xl/{path}"), sheet));
    }
    let links_of = |links| format!("<Relationships>{links}</Relationships>");
    let styles =
        "<styleSheet><cellXfs><xf numFmtId='0'/><xf numFmtId='22'/></cellXfs></styleSheet>";
    files.extend([
        (
            "_rels/.rels".into(),
            links_of(link("r1", "officeDocument", "xl/workbook.xml")),
        ),
        (
            "xl/workbook.xml".into(),
            format!("<workbook xmlns:r='{KINDS}'><sheets>{names}</sheets></workbook>"),
        ),
        ("xl/_rels/workbook.xml.rels".into(), links_of(links)),
        ("xl/styles.xml".into(), styles.into()),
    ]);
    zip(&Vec::from_iter(
        files.iter().map(|(name, text)| (&name[..], &text[..])),
    ))
}

/// BIFF8 records, in a compound file. The text is ASCII.
fn xls(sheets: &[(&str, Cells)]) -> Vec<u8> {
    let word = |number: usize| (number as u16).to_le_bytes();
    let record = |kind, parts: &[&[u8]]| {
        let data = parts.concat();
        [&word(kind)[..], &word(data.len()), &data].concat()
    };
    let begin = |kind| record(0x809, &[&word(0x600), &word(kind), &[0; 12]]);
    let end = record(0xa, &[]);
    let cell = |(row, column, text): &(u32, u32, String)| {
        let place = [word(*row as usize), word(*column as usize), word(0)].concat();
        match text.parse::<f64>() {
            Ok(number) => record(0x203, &[&place, &number.to_le_bytes()]),
            Err(_) => record(0x204, &[&place, &word(text.len()), &[0], text.as_bytes()]),
        }
    };
    let (mut head, mut body) = (begin(5), Vec::new());
    let head_size = 24 + sheets.iter().map(|it| 12 + it.0.len()).sum::<usize>();
    for (name, cells) in sheets {
        let offset = ((head_size + body.len()) as u32).to_le_bytes();
        head.extend(record(
            0x85,
            &[&offset, &[0, 0, name.len() as u8, 0], name.as_bytes()],
        ));
        body.extend(
            [
                begin(0x10),
                cells.iter().flat_map(cell).collect(),
                end.clone(),
            ]
            .concat(),
        );
    }
    let mut file = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    let mut stream = file.create_stream("Workbook").unwrap();
    stream.write_all(&[head, end, body].concat()).unwrap();
    drop(stream);
    file.into_inner().into_inner()
}

/// The same tables in each format.
fn each_format(tables: &[(&str, &str)]) -> [Vec<u8>; 3] {
    let sheets: Vec<_> = (tables.iter().map(|&(name, csv)| (name, cells(csv, 0, 0)))).collect();
    [xlsx(&sheets), xls(&sheets), zip(tables)]
}

#[track_caller]
fn assert_reads(options: &str, input: &[u8]) {
    let (_, rows) = table(options, input);
    let expected = [(0.0, 1.5), (0.25, -0.125), (0.5, 2.75), (0.75, 0.5)];
    assert_eq!(rows.len(), expected.len());
    for (row, (time, position)) in rows.iter().zip(expected) {
        assert_near(row[0], time, 2e-6);
        assert_near(row[1], position, 1e-12);
    }
}

#[test]
fn the_only_table_is_read_from_among_notes_and_metadata() {
    let notes = (
        "Notes",
        "A steel ball\nDropped by hand\nRoom 12 of the east wing\n",
    );
    for input in each_format(&[notes, ("Raw Data", LOG), ("Metadata Time", EVENTS)]) {
        assert_reads("", &input);
        pendulo("motion -", &input).assert_says(&["`Raw Data`"]);
    }
    assert_reads(
        "",
        &zip(&[("meta/time.csv", EVENTS), ("Raw Data.csv", LOG)]),
    );
}

#[test]
fn a_fit_reads_a_workbook() {
    let times = crate::logs::times(25.0, 6.0);
    let angles = crate::logs::swing(1.2, [0.1, 0.0, 0.0], [1.0, 0.0], &times);
    let log = crate::logs::csv("Time (s),Angle (rad)", &[&times, &angles]);
    for input in each_format(&[("Run", &log)]) {
        crate::fit("pendulum", &input).assert_has("period", 1.2, 1e-5);
    }
}

#[test]
fn several_tables_need_a_choice() {
    let other = LOG.replace("150", "9");
    for input in each_format(&[("First", &other), ("Second", LOG)]) {
        pendulo("motion -", &input).assert_error(2, &["1 `First`, 2 `Second`", "--sheet"]);
        assert_reads("--sheet second", &input);
        assert_reads("--sheet 2", &input);
        pendulo("motion - --sheet 3", &input).assert_error(2, &["`3`", "`Second`"]);
    }
    pendulo("motion - --sheet 1", LOG).assert_error(2, &["--sheet", "workbook"]);
}

#[test]
fn lines_and_columns_are_the_sheets_own() {
    let log = LOG.replace("0.5,", "0.4,broken\n0.5,");
    for format in [xlsx, xls] {
        let input = format(&[("Run", cells(&log, 9, 2))]);
        assert_reads("", &input);
        pendulo("motion -", &input).assert_says(&["line 13", "column 4", "`broken`"]);
    }
}

#[test]
fn a_sheets_times_of_day_are_times() {
    let mut cells = cells(&LOG.replace("Time (s)", "When"), 0, 0);
    for (_, _, text) in cells.iter_mut().filter(|it| it.0 > 0 && it.1 == 0) {
        // Through midnight.
        let seconds = text.parse::<f64>().unwrap() - 0.3;
        *text = format!("@{}", 45_000.0 + seconds / 86_400.0);
    }
    assert_reads("", &xlsx(&[("Run", cells)]));
}

/// As grids, these would take 550 GB and 537 MB.
#[test]
fn a_stray_cell_in_the_far_corner_takes_no_memory() {
    let stray = |row, column| [("Run", [cells(LOG, 0, 0), cells("x", row, column)].concat())];
    assert_reads("", &xlsx(&stray(1_048_575, 16_383)));
    pendulo("motion -", xls(&stray(65_535, 255))).assert_error(2, &["limit", "stray"]);
}

#[test]
fn what_is_unpacked_obeys_the_file_limit() {
    let declaring = |mut archive: Vec<u8>, size: u32| {
        // In each file's own header, and in the directory.
        for at in 0..archive.len() {
            let field = match archive[at..] {
                [b'P', b'K', 3, 4, ..] => at + 22,
                [b'P', b'K', 1, 2, ..] => at + 24,
                _ => continue,
            };
            archive[field..][..4].copy_from_slice(&size.to_le_bytes());
        }
        archive
    };
    let [workbook, _, archive] = each_format(&[("Run", LOG), ("Notes", "None")]);
    for input in [workbook, archive] {
        let large = declaring(input.clone(), (128 << 20) + 1);
        pendulo("motion -", large).assert_error(2, &["unpacked", "256 MiB"]);
        // The limit rests on this: no more is unpacked than is declared.
        pendulo("motion -", declaring(input, 10)).assert_error(2, &["declared"]);
    }
}

#[test]
fn other_documents_are_to_be_exported() {
    let vernier = "<Document>\n<DataColumn>\n<ColumnCells>\n0\n1\n2\n</ColumnCells>\n";
    let calc = zip(&[("content.xml", "<office:document-content/>")]);
    let [mut cut, mut old_cut, _] = each_format(&[("Run", LOG)]);
    cut.truncate(200);
    old_cut.truncate(600);
    for input in [vernier.into(), calc, cut, old_cut] {
        pendulo("fit spring -", input).assert_error(2, &["export it as CSV"]);
    }
}
