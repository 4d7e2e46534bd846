use std::fmt;

use serde::{Serialize, Serializer};

/// Raise it only when every stored result must be judged again.
const VERSION: u32 = 1;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Fingerprint(blake3::Hash);

pub struct Fields {
    hasher: blake3::Hasher,
    value: Vec<u8>,
}

impl Fingerprint {
    /// Starts the fingerprint of one kind of thing.
    pub fn of(kind: &str) -> Fields {
        let mut fields = Fields {
            hasher: blake3::Hasher::new(),
            value: Vec::new(),
        };
        fields.add(kind, VERSION);
        fields
    }

    /// Of several in a row. It is far quicker than naming them, for the key of each result.
    pub fn joined<const N: usize>(parts: [Self; N]) -> Self {
        Self(blake3::hash(
            parts.map(|part| *part.0.as_bytes()).as_flattened(),
        ))
    }

    pub fn short(self) -> u128 {
        u128::from_le_bytes(self.0.as_bytes().as_chunks().0[0])
    }
}

impl Fields {
    /// Takes numbers, text, fingerprints, and lists and options of those. A value that is absent,
    /// false or empty adds nothing, so that a new setting changes no key until it is used.
    pub fn add(&mut self, name: &str, value: impl Serialize) -> &mut Self {
        self.value.clear();
        serde_json::to_writer(&mut self.value, &value).expect("plain values are valid JSON");
        if !matches!(&self.value[..], b"null" | b"false" | b"[]") {
            // JSON holds no zero byte, so no two lists of fields run together.
            self.hasher
                .update(name.as_bytes())
                .update(&[0])
                .update(&self.value)
                .update(&[0]);
        }
        self
    }

    /// For paths and variables, which need not be text.
    pub fn add_os(&mut self, name: &str, value: impl AsRef<std::ffi::OsStr>) -> &mut Self {
        self.add(
            name,
            value.as_ref().as_encoded_bytes().escape_ascii().to_string(),
        )
    }

    pub fn finish(&self) -> Fingerprint {
        Fingerprint(self.hasher.finalize())
    }
}

impl From<blake3::Hash> for Fingerprint {
    fn from(hash: blake3::Hash) -> Self {
        Self(hash)
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(&self.0.to_hex())
    }
}

impl Serialize for Fingerprint {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.0.to_hex())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn of(fields: &[(String, String)]) -> Fingerprint {
        let mut all = Fingerprint::of("test");
        fields
            .iter()
            .for_each(|(name, value)| _ = all.add(name, value));
        all.finish()
    }

    #[test]
    fn only_equal_fields_give_equal_fingerprints() {
        let fields = || prop::collection::vec(("[ab]{1,2}", "[ab\0\"]{0,2}"), 0..3);
        proptest!(crate::testing::seeded(2000), |(one in fields(), other in fields())| {
            prop_assert_eq!(of(&one) == of(&other), one == other);
        });
    }

    #[test]
    fn an_unused_setting_changes_nothing() {
        let mut unused = Fingerprint::of("test");
        unused.add("a", None::<u8>).add("b", false).add("c", [0; 0]);
        assert!(unused.finish() == of(&[]));
        assert!(unused.add("d", 0).finish() != of(&[]));
    }
}
