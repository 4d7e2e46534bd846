//! Makes the archives and workbooks that people hand to `grade`.

use std::io::{Cursor, Write};

use crate::support::zip;

pub type Files<'a> = &'a [(&'a str, &'a [u8])];

pub const ARCHIVES: [&str; 6] = ["zip", "tar", "tar.gz", "tar.bz2", "tar.xz", "7z"];

/// A file whose bytes start with `-> ` is a link. Names are written as they are, even with `..`.
pub fn tar(files: Files) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for &(name, mut bytes) in files {
        let mut header = tar::Header::new_gnu();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        if let Some(target) = bytes.strip_prefix(b"-> ") {
            header.set_entry_type(tar::EntryType::Symlink);
            header.set_link_name_literal(target).unwrap();
            bytes = b"";
        }
        header.set_size(bytes.len() as u64);
        header.set_cksum();
        builder.append(&header, bytes).unwrap();
    }
    builder.into_inner().unwrap()
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut out = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    out.write_all(bytes).unwrap();
    out.finish().unwrap()
}

pub fn pack(extension: &str, files: Files) -> Vec<u8> {
    match extension {
        "zip" => zip(files),
        "tar" => tar(files),
        "tar.gz" => gzip(&tar(files)),
        "tar.bz2" => {
            let mut out = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
            out.write_all(&tar(files)).unwrap();
            out.finish().unwrap()
        }
        "tar.xz" => {
            let options = lzma_rust2::XzOptions::with_preset(0);
            let mut out = lzma_rust2::XzWriter::new(Vec::new(), options).unwrap();
            out.write_all(&tar(files)).unwrap();
            out.finish().unwrap()
        }
        "7z" => {
            let mut out = sevenz_rust2::ArchiveWriter::new(Cursor::new(Vec::new())).unwrap();
            let small = sevenz_rust2::encoder_options::Lzma2Options::from_level(0);
            out.set_content_methods(vec![small.into()]);
            for &(name, bytes) in files {
                let entry = sevenz_rust2::ArchiveEntry::new_file(name);
                out.push_archive_entry(entry, Some(bytes)).unwrap();
            }
            out.finish().unwrap().into_inner()
        }
        other => panic!("{other} is no archive"),
    }
}

/// One sheet for each CSV text. A cell such as `85%` is stored as a spreadsheet stores it, and
/// one that starts with `=` is a formula that was never calculated.
pub fn workbook(sheets: &[&str]) -> Vec<u8> {
    const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let cell = |text: &str| match (text.parse::<f64>(), text.strip_suffix('%')) {
        _ if text.is_empty() => "<c/>".to_string(),
        _ if text.starts_with('=') => format!("<c><f>{}</f></c>", &text[1..]),
        (Ok(number), _) => format!("<c><v>{number}</v></c>"),
        (_, Some(percent)) => format!(
            "<c s='1'><v>{}</v></c>",
            percent.parse::<f64>().unwrap() / 100.0
        ),
        _ => format!("<c t='inlineStr'><is><t>{text}</t></is></c>"),
    };
    let mut files = Vec::new();
    let mut listed = String::new();
    let mut related = String::new();
    for (nth, sheet) in sheets.iter().enumerate() {
        let row = |line: &str| {
            format!(
                "<row>{}</row>",
                String::from_iter(line.split(',').map(cell))
            )
        };
        let rows = String::from_iter(sheet.lines().map(row));
        let xml = format!("<worksheet><sheetData>{rows}</sheetData></worksheet>");
        files.push((format!("xl/worksheets/{nth}.xml"), xml));
        listed += &format!("<sheet name='Sheet{nth}' sheetId='{nth}' r:id='r{nth}'/>");
        related += &format!(
            "<Relationship Id='r{nth}' Type='{RELATIONS}/worksheet' Target='worksheets/{nth}.xml'/>"
        );
    }
    let root = format!(
        "<Relationship Id='r' Type='{RELATIONS}/officeDocument' Target='xl/workbook.xml'/>"
    );
    let styles = "<styleSheet><cellXfs><xf numFmtId='0'/><xf numFmtId='9'/></cellXfs></styleSheet>";
    files.extend([
        (
            "_rels/.rels".into(),
            format!("<Relationships>{root}</Relationships>"),
        ),
        (
            "xl/_rels/workbook.xml.rels".into(),
            format!("<Relationships>{related}</Relationships>"),
        ),
        (
            "xl/workbook.xml".into(),
            format!("<workbook xmlns:r='{RELATIONS}'><sheets>{listed}</sheets></workbook>"),
        ),
        ("xl/styles.xml".into(), styles.into()),
    ]);
    let files = files
        .iter()
        .map(|(name, xml)| (name.as_str(), xml.as_bytes()));
    zip(&Vec::from_iter(files))
}
