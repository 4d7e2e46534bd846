//! Lines of text with tones, which come out as terminal colours or plain.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use crate::model::{Outcome, Verdict};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tone {
    Plain,
    Faint,
    Strong,
    Good,
    Bad,
    Warning,
    Red,
    Green,
    Blue,
    RedMark,
    GreenMark,
}

impl Tone {
    pub fn of(verdict: Verdict) -> Self {
        match verdict.outcome() {
            Outcome::Passed => Self::Good,
            Outcome::Failed => Self::Bad,
            Outcome::Unjudged => Self::Warning,
            Outcome::Skipped => Self::Faint,
        }
    }

    fn style(self) -> Style {
        let (red, green) = (AnsiColor::Red.on_default(), AnsiColor::Green.on_default());
        match self {
            Self::Plain => Style::new(),
            Self::Faint => Style::new().dimmed(),
            Self::Strong => Style::new().bold(),
            Self::Good => green.bold(),
            Self::Bad => red.bold(),
            Self::Warning => AnsiColor::Yellow.on_default().bold(),
            Self::Red => red,
            Self::Green => green,
            Self::Blue => AnsiColor::Blue.on_default(),
            Self::RedMark => red.invert(),
            Self::GreenMark => green.invert(),
        }
    }
}

/// Lines of text for a terminal, each made of pieces with a tone.
#[derive(Clone, Default)]
pub struct Page {
    lines: Vec<Vec<(String, Tone)>>,
}

impl Page {
    pub fn of(tone: Tone, text: impl Into<String>) -> Self {
        let mut page = Self::default();
        page.line(tone, text);
        page
    }

    /// Starts a line.
    pub fn line(&mut self, tone: Tone, text: impl Into<String>) -> &mut Self {
        self.lines.push(Vec::new());
        self.put(tone, text)
    }

    /// Adds to the last line.
    pub fn put(&mut self, tone: Tone, text: impl Into<String>) -> &mut Self {
        let mut text = text.into();
        // Text is made printable where it enters; this is the last net under that.
        if text.contains(char::is_control) {
            text = crate::text::show(text);
        }
        match self.lines.last_mut() {
            Some(line) => line.push((text, tone)),
            None => self.lines.push(vec![(text, tone)]),
        }
        self
    }

    pub fn gap(&mut self) -> &mut Self {
        self.line(Tone::Plain, "")
    }

    pub fn append(&mut self, indent: usize, other: Self) -> &mut Self {
        for mut line in other.lines {
            if indent > 0 && line.iter().any(|(text, _)| !text.is_empty()) {
                line.insert(0, (" ".repeat(indent), Tone::Plain));
            }
            self.lines.push(line);
        }
        self
    }

    pub fn indented(self, indent: usize) -> Self {
        let mut page = Self::default();
        page.append(indent, self);
        page
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    fn render(&self, write: impl Fn(&mut String, &str, Tone) -> std::fmt::Result) -> String {
        let mut out = String::new();
        for line in &self.lines {
            for (text, tone) in line.iter().filter(|(text, _)| !text.is_empty()) {
                _ = write(&mut out, text, *tone);
            }
            out.truncate(out.trim_end_matches(' ').len());
            out.push('\n');
        }
        out
    }

    pub fn plain(&self) -> String {
        self.render(|out, text, _| out.write_str(text))
    }

    pub fn ansi(&self) -> String {
        self.render(|out, text, tone| write!(out, "{0}{text}{0:#}", tone.style()))
    }
}
