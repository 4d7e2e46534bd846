//! A README as its reader sees it: headings, text, code and tables, with the lines that they came from.

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::text::tokens::Lines;

#[derive(Default)]
pub struct Document {
    pub blocks: Vec<Block>,
    pub links: Vec<Link>,
}

#[derive(Default)]
pub struct Block {
    pub kind: Kind,
    /// A table has none.
    pub lines: Vec<Line>,
    pub rows: Vec<Row>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
    #[default]
    Text,
    Heading,
    Code,
    Table,
}

pub struct Line {
    pub number: u32,
    pub text: String,
}

pub struct Row {
    pub number: u32,
    pub cells: Vec<String>,
}

pub struct Link {
    pub address: String,
    /// It is written in HTML, in running text, as the links within a site's statement are.
    pub is_in_statement: bool,
    pub is_in_list: bool,
}

impl Block {
    pub fn text(&self) -> String {
        let lines: Vec<_> = self.lines.iter().map(|line| line.text.as_str()).collect();
        lines.join("\n")
    }
}

impl Document {
    pub fn parse(markdown: &str) -> Self {
        let mut reader = Reader::default();
        for piece in pieces(markdown) {
            reader.read(&piece);
        }
        reader.begin(Kind::Text);
        reader.document
    }

    pub fn of_plain_text(text: &str) -> Self {
        let mut reader = Reader::default();
        reader.add_text(text, 1);
        reader.begin(Kind::Text);
        reader.document
    }

    pub fn lines(&self) -> impl Iterator<Item = &Line> {
        self.blocks.iter().flat_map(|block| &block.lines)
    }
}

/// A stretch of the README, as HTML.
struct Piece {
    html: String,
    first_line: u32,
    was_html: bool,
}

/// The extensions paste a site's HTML in as it is. After an empty line, Markdown would take that for
/// its own, and drop the `*` and `\` from an example. So all that lies in an HTML element stays HTML.
fn pieces(markdown: &str) -> Vec<Piece> {
    let lines = Lines::of(markdown);
    let mut pieces: Vec<Piece> = Vec::new();
    let mut events = Vec::new();
    let (mut depth, mut open_elements, mut done) = (0, 0, 0);
    for (event, span) in Parser::new_ext(markdown, Options::ENABLE_TABLES).into_offset_iter() {
        depth +=
            i32::from(matches!(event, Event::Start(_))) - i32::from(matches!(event, Event::End(_)));
        events.push(literal_in_strings(event, markdown, span.start));
        if depth > 0 {
            continue;
        }
        let events = std::mem::take(&mut events);
        let source = &markdown[done..span.end.max(done)];
        let starts_as_html =
            source.trim_start().starts_with('<') && !source.trim_start().starts_with("<http");
        let was_html = open_elements > 0 || starts_as_html;
        let mut html = String::new();
        if was_html {
            html += source;
            open_elements += opened_elements(source);
        } else {
            pulldown_cmark::html::push_html(&mut html, events.into_iter());
            // A table's rule and a code fence have a line in Markdown, and none in HTML.
            html = html.replace("</thead>", "</thead>\n");
            if markdown[span.start..].starts_with("```") {
                html.insert(0, '\n');
            }
        }
        let first_line = lines.number(if was_html { done } else { span.start });
        done += source.len();
        match pieces.last_mut() {
            Some(last) if last.was_html && was_html => last.html += &html,
            _ => pieces.push(Piece {
                html,
                first_line,
                was_html,
            }),
        }
    }
    pieces
}

fn opened_elements(html: &str) -> i32 {
    let count = |tag| html.matches(tag).count() as i32;
    count("<pre") + count("<table") - count("</pre") - count("</table")
}

/// In `"a*b*c"`, the stars are letters of an example.
fn literal_in_strings<'a>(event: Event<'a>, markdown: &'a str, start: usize) -> Event<'a> {
    let width = match event {
        Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis) => 1,
        Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) => 2,
        _ => return event,
    };
    let before = markdown[..start].rsplit('\n').next().unwrap_or_default();
    match before.matches('"').count() % 2 {
        0 => event,
        _ => Event::Text(markdown[start..start + width].into()),
    }
}

#[derive(Default)]
struct Reader {
    document: Document,
    block: Block,
    open_lists: usize,
    was_html: bool,
    /// A `<br>` has ended the line, so a newline right after it ends no other.
    is_after_break: bool,
}

impl Reader {
    fn read(&mut self, piece: &Piece) {
        self.was_html = piece.was_html;
        let lines = Lines::of(&piece.html);
        let number = |at| piece.first_line + lines.number(at) - 1;
        for token in
            Tokenizer::new_with_emitter(&*piece.html, DefaultEmitter::<usize>::new_with_span())
                .flatten()
        {
            match token {
                Token::StartTag(tag) => self.open(&tag, number(tag.span.start)),
                Token::EndTag(tag) => self.close(&tag.name),
                Token::String(text) => self.add_text(
                    &String::from_utf8_lossy(&text.value),
                    number(text.span.start),
                ),
                _ => {}
            }
        }
    }

    fn begin(&mut self, kind: Kind) {
        let next = Block {
            kind,
            ..Block::default()
        };
        let done = std::mem::replace(&mut self.block, next);
        if !done.rows.is_empty() || done.lines.iter().any(|line| !line.text.trim().is_empty()) {
            self.document.blocks.push(done);
        }
    }

    fn open(&mut self, tag: &StartTag<usize>, number: u32) {
        let kind = self.block.kind;
        match &tag.name[..] {
            b"a" => {
                if let Some(address) = tag.attributes.get(&b"href"[..]) {
                    self.add_link(&String::from_utf8_lossy(&address.value));
                }
            }
            b"br" => {
                self.add_text("\n", number);
                self.is_after_break = true;
            }
            // Or 10 to the 5th would be read as 105.
            b"sup" => self.add_text("^", number),
            b"tr" => self.block.rows.push(Row {
                number,
                cells: Vec::new(),
            }),
            b"td" | b"th" => {
                if let Some(row) = self.block.rows.last_mut() {
                    row.cells.push(String::new());
                }
            }
            _ if kind == Kind::Table || kind == Kind::Code => {}
            b"table" => self.begin(Kind::Table),
            b"pre" => self.begin(Kind::Code),
            [b'h', b'1'..=b'6'] => self.begin(Kind::Heading),
            b"ul" | b"ol" => self.open_lists += 1,
            b"p" | b"div" | b"li" | b"hr" => self.begin(Kind::Text),
            _ => {}
        }
    }

    fn close(&mut self, name: &[u8]) {
        match (name, self.block.kind) {
            (b"ul" | b"ol", _) => self.open_lists = self.open_lists.saturating_sub(1),
            (b"table", Kind::Table)
            | (b"pre", Kind::Code)
            | ([b'h', b'1'..=b'6'], Kind::Heading)
            | (b"p" | b"div" | b"li", Kind::Text) => self.begin(Kind::Text),
            _ => {}
        }
    }

    fn add_link(&mut self, address: &str) {
        self.document.links.push(Link {
            address: address.into(),
            is_in_statement: self.was_html && self.block.kind != Kind::Heading,
            is_in_list: self.open_lists > 0 || self.block.kind == Kind::Table,
        });
    }

    fn add_text(&mut self, text: &str, first_line: u32) {
        // GitHub makes a link of a bare address.
        for word in text
            .split_whitespace()
            .filter(|word| word.starts_with("http"))
        {
            self.add_link(word);
        }
        let text = text.replace('\u{A0}', " ").replace('\u{200B}', "");
        let skips_newline = std::mem::take(&mut self.is_after_break) && text.starts_with('\n');
        if self.block.kind == Kind::Table {
            let row = self.block.rows.last_mut();
            if let Some(cell) = row.and_then(|row| row.cells.last_mut()) {
                *cell += &text;
            }
            return;
        }
        let parts = (first_line..)
            .zip(text.split('\n'))
            .skip(skips_newline.into());
        for (nth, (number, part)) in parts.enumerate() {
            match self.block.lines.last_mut() {
                Some(line) if nth == 0 && line.text.is_empty() => {
                    *line = Line {
                        number,
                        text: part.into(),
                    }
                }
                Some(line) if nth == 0 => line.text += part,
                _ => self.block.lines.push(Line {
                    number,
                    text: part.into(),
                }),
            }
        }
    }
}
