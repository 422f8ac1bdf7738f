//! A file as text: decoded, with `\n` for every line end, and a line at a time.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use game_core::Meter;

use crate::failure::Failure;

/// What was read, and notes on what was skipped or assumed.
pub(super) type Noted<T> = (T, Vec<String>);

/// The longest title, or row of a table.
pub(super) const LONGEST_LINE: usize = 1 << 16;

const NAME_THE_ENCODING: &str = "the file has bytes that are no text in this encoding; name its own, as in --encoding windows-1252 or --encoding utf-16le";

pub(super) fn parse_encoding(name: &str) -> Result<&'static Encoding, String> {
    Encoding::for_label_no_replacement(name.as_bytes()).ok_or_else(|| {
        "there is no such encoding; use a name such as windows-1252, shift_jis or utf-16le".into()
    })
}

/// `source` in UTF-8. A byte-order mark wins over the `encoding`, and a byte that is no text is
/// replaced, so a title may have one.
pub(crate) fn decoded(source: impl Read, encoding: Option<&'static Encoding>) -> impl BufRead {
    let mut builder = DecodeReaderBytesBuilder::new();
    let text = builder.encoding(encoding.or(Some(UTF_8))).bom_override(true).build(source);
    BufReader::with_capacity(1 << 16, LineFeeds { source: text, after_return: false })
}

/// The remedy for `text` that was refused, if it has a replaced byte, or the zeros of UTF-16.
pub(super) fn encoding_advice(text: &str) -> Option<&'static str> {
    text.contains([char::REPLACEMENT_CHARACTER, '\0']).then_some(NAME_THE_ENCODING)
}

pub(super) fn unreadable(error: &io::Error) -> Failure {
    Failure::Usage(format!("cannot be read: {error}; check the path after --file"))
}

pub(super) fn too_long(line: u64) -> Failure {
    Failure::Usage(format!(
        "line {line}: a title or a row of a table may have at most {LONGEST_LINE} bytes; check that this is the right file"
    ))
}

/// Turns CRLF and CR into LF.
struct LineFeeds<R> {
    source: R,
    after_return: bool,
}

impl<R: Read> Read for LineFeeds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let len = self.source.read(buffer)?;
            if len == 0 || !(self.after_return || buffer[..len].contains(&b'\r')) {
                return Ok(len);
            }
            let mut kept = 0;
            for index in 0..len {
                let byte = buffer[index];
                buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                kept += usize::from(!(self.after_return && byte == b'\n'));
                self.after_return = byte == b'\r';
            }
            if kept > 0 {
                return Ok(kept);
            }
        }
    }
}

/// The next line with its end, cut off at [`LONGEST_LINE`]; empty at the end of the file.
pub(super) fn next_line(source: &mut impl BufRead, meter: &mut Meter) -> Result<Vec<u8>, Failure> {
    meter.tick(1)?;
    let mut line = Vec::new();
    let read = source.take(LONGEST_LINE as u64).read_until(b'\n', &mut line);
    read.map(|_| line).map_err(|error| unreadable(&error))
}

/// The whole of `source`, without the line ends after its last line.
pub(super) fn read_text(mut source: impl BufRead, meter: &mut Meter) -> Result<String, Failure> {
    let mut bytes = meter.buffer();
    while let line @ [_, ..] = &next_line(&mut source, meter)?[..] {
        bytes.extend(line.iter().copied())?;
    }
    let text =
        String::from_utf8(bytes.into_vec()).ok().filter(|text| encoding_advice(text).is_none());
    let mut text = text.ok_or_else(|| Failure::usage(NAME_THE_ENCODING))?;
    text.truncate(text.trim_end_matches('\n').len());
    Ok(text)
}
