//! Colours an engine's picture of a step.

use super::{Page, Tone};
use crate::engines::{Ink, Step};

pub fn page(step: &Step) -> Page {
    let mut page = Page::of(Tone::Strong, &step.line);
    for row in &step.picture {
        page.gap();
        for (text, ink) in row {
            let tone = match ink {
                Ink::Plain => Tone::Plain,
                Ink::Faint => Tone::Faint,
                Ink::Strong => Tone::Strong,
                Ink::Way => Tone::Warning,
                Ink::Red => Tone::Red,
                Ink::Blue => Tone::Blue,
            };
            page.put(tone, text);
        }
    }
    page
}
