//! Reads RLE files that follow one another in a stream, as other programs feed them to a soup
//! search.

use super::body::BodyReader;
use super::header_line;
use crate::Result;
use crate::pattern::lines::Lines;
use crate::pattern::preamble::Preamble;
use crate::pattern::rule_line::RuleLine;
use crate::pattern::{Cells, Header, RuleFinder};

/// The most memory that one pattern's cells may take. No soup comes near it, and it makes sure that
/// a stream with no `!` is soon refused.
const MAX_PATTERN_BYTES: u64 = 1 << 20;

pub struct SequenceReader {
    lines: Lines<'static>,
    /// If the last pattern ended in the current line, the index just after its `!`.
    end_of_last_pattern: Option<usize>,
    /// A cache of the last header: its text from the word `rule` onwards, and the parsed rule.
    /// Parsing a rule takes longer than reading a soup.
    cached_rule_text_and_rule: (String, Option<RuleLine>),
}

impl SequenceReader {
    pub fn new(lines: Lines<'static>) -> Self {
        Self { lines, end_of_last_pattern: None, cached_rule_text_and_rule: Default::default() }
    }

    /// Reads the next pattern's cells, and the rule that it names. Returns `None` at the end of the
    /// stream.
    pub fn next_pattern(&mut self) -> Result<Option<(Cells, Option<RuleLine>)>> {
        let (mut body, mut rule, mut has_begun) =
            (BodyReader::new((0, 0), Some(MAX_PATTERN_BYTES)), None, false);
        let mut header = Header::default();
        loop {
            let mut start = match self.end_of_last_pattern.take() {
                Some(start) => start,
                None if self.lines.next_line_piece()? => 0,
                None if has_begun => {
                    return Err(self.lines.error("the last pattern has no final '!'"));
                }
                None => return Ok(None),
            };
            let text = self.lines.untrimmed_text()[start..].trim_ascii_start();
            if text.is_empty() || text.starts_with('#') {
                if text.starts_with("#r ") || text.starts_with("#R ") {
                    let mut preamble = Preamble::default();
                    preamble.read(&self.lines)?;
                    rule = rule_line_of_header(preamble.finish()?)?.or(rule);
                }
                continue;
            }
            if header_line::is_header(text) {
                if has_begun {
                    return Err(self.lines.error("the pattern before this one has no final '!'"));
                }
                let (named, end) = self.read_header(start)?;
                (rule, start) = (named.or(rule), end);
            }
            has_begun = true;
            if let Some(end) = body.read(&self.lines, start, &mut header)? {
                self.end_of_last_pattern = Some(end);
                return Ok(Some((body.finish(&self.lines)?, rule)));
            }
        }
    }

    /// Reads the header at the index `start` of the current line. Returns its rule, and the index
    /// at which it ends.
    fn read_header(&mut self, start: usize) -> Result<(Option<RuleLine>, usize)> {
        let line = self.lines.untrimmed_text();
        let from_rule = line.find("rule").map(|at| &line[at..]);
        if from_rule == Some(&self.cached_rule_text_and_rule.0) {
            return Ok((self.cached_rule_text_and_rule.1, line.len()));
        }
        let mut preamble = Preamble::default();
        let end = header_line::read_header_at(start, &self.lines, &mut preamble)?;
        let rule = rule_line_of_header(preamble.header)?;
        if let Some(text) = from_rule.filter(|_| end == line.len()) {
            self.cached_rule_text_and_rule = (text.to_owned(), rule);
        }
        Ok((rule, end))
    }
}

/// The rule and the board that `header` names, if it names a rule.
fn rule_line_of_header(mut header: Header) -> Result<Option<RuleLine>> {
    header.find_rule(&RuleFinder::default())?;
    Ok(header.rule.map(|_| header.rule_line()))
}
