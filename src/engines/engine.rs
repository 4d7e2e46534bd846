//! A problem with its input's type erased, so that a flag can choose one.

use fastrand::Rng;

use super::{Answer, Generate, InputError, Misread, Misreading, Scale, Shrink, Witness};

/// One valid input of any engine.
pub trait Instance: Shrink + Generate + Answer + Misread {
    fn smaller_instances(&self) -> Vec<Box<dyn Instance>>;

    fn prefix_instance(&self, steps: usize) -> Option<Box<dyn Instance>>;
}

fn boxed(input: impl Instance + 'static) -> Box<dyn Instance> {
    Box::new(input)
}

impl<T: Shrink + Generate + Answer + Misread + 'static> Instance for T {
    fn smaller_instances(&self) -> Vec<Box<dyn Instance>> {
        self.smaller().into_iter().map(boxed).collect()
    }

    fn prefix_instance(&self, steps: usize) -> Option<Box<dyn Instance>> {
        self.prefix(steps).map(boxed)
    }
}

impl Shrink for Box<dyn Instance> {
    fn smaller(&self) -> Vec<Self> {
        (**self).smaller_instances()
    }

    fn summary(&self) -> String {
        (**self).summary()
    }
}

type Parsed = Result<Box<dyn Instance>, InputError>;
type Examined = Option<Witness<Box<dyn Instance>>>;

/// Runs a solver on inputs, and gives the integer that it prints for each.
pub type AskAny<'a> = &'a mut dyn FnMut(&[&dyn Instance]) -> Vec<Option<i64>>;

fn examine<T: Instance + 'static>(ask: AskAny) -> Examined {
    let ask = &mut |inputs: &[&T]| {
        ask(&Vec::from_iter(
            inputs.iter().map(|&input| input as &dyn Instance),
        ))
    };
    T::first_wrong_phase(ask).map(|Witness { phase, input, got }| Witness {
        phase,
        input: boxed(input),
        got,
    })
}

pub struct Engine {
    name: &'static str,
    parse: fn(&[u8]) -> Parsed,
    random: fn(&mut Rng, Scale) -> Box<dyn Instance>,
    misreadings: fn() -> &'static [Misreading],
    examine: fn(AskAny) -> Examined,
}

impl Engine {
    pub const fn of<T: Instance + 'static>(name: &'static str) -> Self {
        Self {
            name,
            parse: |bytes| T::parse(bytes).map(boxed),
            random: |rng, scale| boxed(T::random(rng, scale)),
            misreadings: T::misreadings,
            examine: examine::<T>,
        }
    }

    pub fn name(&self) -> &'static str {
        self.name
    }

    pub fn parse(&self, input: &[u8]) -> Parsed {
        (self.parse)(input)
    }

    pub fn generate(&self, rng: &mut Rng, scale: Scale) -> Box<dyn Instance> {
        (self.random)(rng, scale)
    }

    pub fn misreadings(&self) -> &'static [Misreading] {
        (self.misreadings)()
    }

    pub fn first_wrong_phase(&self, ask: AskAny) -> Examined {
        (self.examine)(ask)
    }

    pub fn solve(&self, input: &[u8]) -> Result<i64, InputError> {
        Ok(self.parse(input)?.answer())
    }
}
