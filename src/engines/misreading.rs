//! The ways in which people get a problem's rules wrong.

/// One that can be coded in several ways has an entry for each, under the same name.
pub struct Misreading {
    pub name: &'static str,
    pub explanation: &'static str,
}

/// A part of the rules that can be examined by itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Phase {
    pub name: &'static str,
    pub explanation: &'static str,
}

/// An input that shows a phase to be wrong, and what the solver gives for it.
pub struct Witness<T> {
    pub phase: Phase,
    pub input: T,
    pub got: i64,
}

/// A set of misreadings, by their places in the engine's list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MistakeSet(u32);

impl MistakeSet {
    pub const NONE: Self = Self(0);

    pub fn of(place: usize) -> Self {
        Self(1 << place)
    }

    pub fn with(self, place: usize) -> Self {
        Self(self.0 | 1 << place)
    }

    pub fn without(self, place: usize) -> Self {
        Self(self.0 & !(1 << place))
    }

    pub fn has(self, place: impl Into<usize>) -> bool {
        self.0 >> place.into() & 1 == 1
    }

    pub fn places(self) -> impl Iterator<Item = usize> + Clone {
        (0..32).filter(move |&place| self.has(place))
    }
}

/// Declares the enum `Mistake` and the list `MISREADINGS`, in one order.
macro_rules! misreadings {
    ($($name:literal: $($(#[$doc:meta])* $variant:ident)|+ => $explanation:literal,)*) => {
        #[derive(Clone, Copy)]
        pub enum Mistake {
            $($($(#[$doc])* $variant,)+)*
        }

        impl From<Mistake> for usize {
            fn from(mistake: Mistake) -> usize {
                mistake as usize
            }
        }

        pub const MISREADINGS: &[$crate::engines::Misreading] = &[$($({
            let _ = Mistake::$variant;
            $crate::engines::Misreading { name: $name, explanation: $explanation }
        },)+)*];
    };
}

pub(super) use misreadings;
