//! Finds the table among the files of an archive, or the sheets of a workbook.

use super::layout::kind;
use super::lines::{Line, lines};
use super::remarks::refuse;
use super::workbook::Sheet;
use calamine::{Data, Reader, SheetType, Xls, XlsError, XlsOptions, Xlsx};
use pendulo_message::text::{printable, quoted};
use pendulo_sim::Error;
use pendulo_sim::decode::read_stream;
use std::fmt::Display;
use std::io::Cursor;
use zip::ZipArchive;

/// Of a file, and of all that is unpacked from one.
pub(super) const MOST_MIB: u64 = 256;

/// How the names start of what phyphox and macOS add to the data.
const EXTRAS: [&str; 3] = ["meta/", "Metadata ", "__MACOSX/"];

/// A file or a sheet: its name, and its text.
type Part = (String, String);

/// An archive, or an .xlsx workbook, which is one. `stated` names the part to read.
pub(super) fn zip(bytes: &[u8], stated: Option<&str>) -> Result<Part, Error> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let (mut names, mut size) = (Vec::new(), 0u64);
    for index in 0..archive.len() {
        let file = archive.by_index_raw(index).map_err(damaged)?;
        // The library unpacks no more than a file declares.
        size = size.saturating_add(file.size());
        if file.is_file() {
            names.push((file.name().map_err(damaged)?.to_string(), index));
        }
    }
    if size > MOST_MIB << 20 {
        return Err(too_large());
    }
    let (names, indices): (Vec<_>, Vec<_>) = names.into_iter().unzip();
    if names.iter().any(|name| name == "xl/workbook.xml") {
        return xlsx(bytes, stated);
    }
    choose(&names, stated, |at| {
        let file = archive.by_index(indices[at]).map_err(damaged)?;
        read_stream(file, &quoted(&names[at]), MOST_MIB)
    })
}

fn xlsx(bytes: &[u8], stated: Option<&str>) -> Result<Part, Error> {
    let mut book = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let names = worksheets(book.sheets_metadata());
    choose(&names, stated, |at| {
        // One at a time, since the library's grid would hold every blank between them.
        let mut cells = book.worksheet_cells_reader(&names[at]).map_err(damaged)?;
        let mut sheet = Sheet::default();
        while let Some(cell) = cells.next_cell().map_err(damaged)? {
            put(
                &mut sheet,
                cell.get_position(),
                &cell.get_value().clone().into(),
            )?;
        }
        Ok(sheet.into_text())
    })
}

pub(super) fn xls(bytes: &[u8], stated: Option<&str>) -> Result<Part, Error> {
    let mut options = XlsOptions::default();
    // The library has only a grid for this format, and holds a copy of the sheet that is read.
    options.max_cells = (MOST_MIB << 20) as usize / size_of::<Data>() / 2;
    let book = Xls::new_with_options(Cursor::new(bytes), options);
    let mut book = book.map_err(|cause| match cause {
        XlsError::CellLimitExceeded { max, .. } => Error::Input(format!(
            "its sheets span over the limit of {max} cells; delete any stray ones, or save it as .xlsx or CSV"
        )),
        cause => damaged(cause),
    })?;
    let names = worksheets(book.sheets_metadata());
    choose(&names, stated, |at| {
        let grid = book.worksheet_range(&names[at]).map_err(damaged)?;
        let ((top, left), mut sheet) = (grid.start().unwrap_or_default(), Sheet::default());
        for (row, column, value) in grid.used_cells() {
            put(&mut sheet, (top + row as u32, left + column as u32), value)?;
        }
        Ok(sheet.into_text())
    })
}

fn worksheets(sheets: &[calamine::Sheet]) -> Vec<String> {
    let grids = sheets.iter().filter(|it| it.typ == SheetType::WorkSheet);
    grids.map(|sheet| sheet.name.clone()).collect()
}

fn put(sheet: &mut Sheet, place: (u32, u32), value: &Data) -> Result<(), Error> {
    (sheet.put(place, value)).ok_or_else(|| damaged("its cells are out of order"))?;
    match sheet.len() as u64 > MOST_MIB << 20 {
        true => Err(too_large()),
        false => Ok(()),
    }
}

fn damaged(cause: impl Display) -> Error {
    Error::Input(format!(
        "it cannot be unpacked ({}); save or export it as CSV",
        printable(&cause.to_string())
    ))
}

fn too_large() -> Error {
    Error::Input(format!("unpacked, it is over the limit of {MOST_MIB} MiB"))
}

/// The part that is `stated`, or else the only one with rows of numbers.
fn choose(
    names: &[String],
    stated: Option<&str>,
    mut read: impl FnMut(usize) -> Result<String, Error>,
) -> Result<Part, Error> {
    let all: Vec<_> = (0..names.len()).collect();
    let list = |places: &[usize]| {
        const SHOWN: usize = 16;
        let entry = |&at: &usize| format!("{} {}", at + 1, quoted(&names[at]));
        let shown: Vec<_> = places.iter().take(SHOWN).map(entry).collect();
        shown.join(", ") + if places.len() > SHOWN { ", …" } else { "" }
    };
    if let Some(stated) = stated {
        let is_named = |at: &&usize| names[**at].to_lowercase() == stated.to_lowercase();
        let is_numbered = |at: &&usize| stated.parse() == Ok(**at + 1);
        return match (all.iter().find(is_named)).or(all.iter().find(is_numbered)) {
            Some(&at) => Ok((names[at].clone(), read(at)?)),
            None => refuse(format!(
                "--sheet {} is not in it; choose from {}",
                quoted(stated),
                list(&all)
            )),
        };
    }
    let (mut tables, mut first) = (Vec::new(), None);
    for (at, name) in names.iter().enumerate() {
        if !EXTRAS.iter().any(|extra| name.starts_with(extra))
            && let Some(text) = Some(read(at)?).filter(|text| is_table(text))
        {
            tables.push(at);
            first.get_or_insert((name.clone(), text));
        }
    }
    match first {
        Some(part) if tables.len() == 1 => Ok(part),
        Some(_) => refuse(format!(
            "the table could be any of {}; choose one with --sheet",
            list(&tables)
        )),
        None => refuse(format!(
            "it has no table of numbers in {}. Of workbooks, only .xlsx and .xls are read, and \
             not from within an archive; save or export it as CSV",
            list(&all)
        )),
    }
}

/// Whether it is text, with three lines or more in which at least a third of the words are numbers.
fn is_table(text: &str) -> bool {
    let is_row = |line: &Line| {
        let words = (line.text).split([' ', '\t', ',', ';', '|', ':', '=', '"']);
        let words = words.filter(|word| !word.is_empty());
        let numbers = words.clone().filter(|word| kind(word).is_value()).count();
        !line.is_comment && 3 * numbers >= words.count().max(1)
    };
    let is_binary = text
        .bytes()
        .take(1 << 10)
        .any(|byte| (1..7).contains(&byte));
    !is_binary && lines(text).filter(is_row).nth(2).is_some()
}
