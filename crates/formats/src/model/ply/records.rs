//! The data of a PLY file, record by record, in any encoding.

use super::header::{Element, Encoding};
use crate::Parsed;
use crate::model::text::{Words, at_line, line_end};
use crate::number::Number;

/// One record: an entry for each property.
pub struct Record {
    /// The values of properties that are single numbers.
    pub numbers: Vec<f64>,
    /// The values of those that are lists.
    pub lists: Vec<Vec<f64>>,
}

/// A place in the data.
#[derive(Clone, Copy)]
pub struct Records<'a> {
    pub bytes: &'a [u8],
    pub offset: usize,
    pub encoding: Encoding,
}

impl Records<'_> {
    /// How many records `element` has, if what is left of the file could hold them.
    pub fn count(&self, element: &Element) -> Parsed<usize> {
        let Element { name, count, .. } = element;
        let left = (self.bytes.len() - self.offset) as u64;
        match element.least_bytes(self.encoding) {
            0 => Ok(0),
            each if *count <= left / each => Ok(*count as usize),
            _ => Err(self.locate(
                self.bytes.len(),
                format!(
                    "truncated: {left} bytes cannot hold the {count} \"{name}\" elements declared"
                ),
            )),
        }
    }

    /// Passes each of `element`'s records to `take`, and moves past them.
    #[inline]
    pub fn each(
        &mut self,
        element: &Element,
        mut take: impl FnMut(&Record) -> Parsed<()>,
    ) -> Parsed<()> {
        let width = element.properties.len();
        let mut record = Record { numbers: vec![0.0; width], lists: vec![Vec::new(); width] };
        for index in 0..self.count(element)? {
            let (start, read) = match self.encoding {
                Encoding::Text => self.text_record(element, &mut record),
                Encoding::Binary { big_endian } => {
                    (self.offset, self.binary_record(element, big_endian, &mut record))
                }
            };
            if let Err(problem) = read.and_then(|()| take(&record)) {
                let Element { name, count, .. } = element;
                return Err(self.locate(start, format!("{name} {index} of {count}: {problem}")));
            }
        }
        Ok(())
    }

    fn locate(&self, offset: usize, problem: String) -> String {
        match self.encoding {
            Encoding::Text => at_line(self.bytes, offset, problem),
            Encoding::Binary { .. } => format!("offset {offset}: {problem}"),
        }
    }

    /// A record is one line. Returns where it starts.
    #[inline]
    fn text_record(&mut self, element: &Element, record: &mut Record) -> (usize, Parsed<()>) {
        let mut rest = Words(&self.bytes[self.offset..]);
        rest.skip_space();
        let start = self.bytes.len() - rest.0.len();
        self.offset = line_end(self.bytes, start);
        let mut words = Words(&self.bytes[start..self.offset]);
        let read = fill(element, record, |_| words.coordinate());
        (start, read.ok_or_else(|| words.expected("a number")))
    }

    #[inline]
    fn binary_record(
        &mut self,
        element: &Element,
        big_endian: bool,
        record: &mut Record,
    ) -> Parsed<()> {
        let mut rest = &self.bytes[self.offset..];
        let read = fill(
            element,
            record,
            #[inline(always)]
            |number| Some(number.read(rest.split_off(..number.size())?, big_endian)),
        );
        self.offset = self.bytes.len() - rest.len();
        read.ok_or_else(|| "the file is truncated, or a list's length is wrong".into())
    }
}

#[inline(always)]
fn fill(
    element: &Element,
    record: &mut Record,
    mut next: impl FnMut(Number) -> Option<f64>,
) -> Option<()> {
    let slots = record.numbers.iter_mut().zip(&mut record.lists);
    for (property, (number, list)) in element.properties.iter().zip(slots) {
        let Some(length) = property.length else {
            *number = next(property.number)?;
            continue;
        };
        list.clear();
        for _ in 0..next(length).filter(|&length| length >= 0.0)? as u32 {
            list.push(next(property.number)?);
        }
    }
    Some(())
}
