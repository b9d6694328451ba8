//! Names that are valid for a service, and names derived so that a retry finds what the first try made.
//!
//! Derived names are a stored format.

use sha2::{Digest, Sha256};

use super::Owner;

/// 50 bits, which keeps a clash within one account out of reach.
const HASH_LENGTH: usize = 10;

#[derive(Clone, Copy, Debug)]
pub struct NameRule {
    pub shortest: usize,
    pub longest: usize,
    /// Derived names may stay below the limit, to leave room for names built on them.
    pub longest_derived: usize,
    /// A hyphen may neither end the name nor follow another.
    pub has_strict_hyphens: bool,
}

impl NameRule {
    /// Checks a name in the lower case that AWS stores. The error completes "… must be".
    pub fn check(&self, name: &str) -> Result<(), String> {
        let is_valid = (self.shortest..=self.longest).contains(&name.len())
            && name.starts_with(|first: char| first.is_ascii_lowercase())
            && name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
            && !(self.has_strict_hyphens && (name.ends_with('-') || name.contains("--")));
        if is_valid {
            return Ok(());
        }
        let hyphens = if self.has_strict_hyphens { "single hyphens between them" } else { "hyphens" };
        Err(format!("{} to {} letters, digits and {hyphens}, beginning with a letter", self.shortest, self.longest))
    }

    /// The most characters that fit after any derived name and a hyphen, as a member's `Name` must.
    pub fn longest_part(&self) -> usize {
        self.longest.saturating_sub(self.longest_derived + 1)
    }

    /// Reads a declared name, in any case.
    pub(crate) fn read(&self, text: &str) -> Result<String, String> {
        let name = text.to_ascii_lowercase();
        self.check(&name).map(|()| name)
    }
}

/// The name of a database that the template does not name.
pub fn derive(owner: &Owner, rule: NameRule) -> String {
    let readable = format!("{}-{}", owner.stack.name(), owner.logical_id);
    compose(&readable, &[owner.stack.as_str(), &owner.logical_id], rule.longest_derived)
}

/// As much of `readable` as fits into `longest`, then a hash of `identity`.
pub fn compose(readable: &str, identity: &[&str], longest: usize) -> String {
    let words = readable.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let joined = words.collect::<Vec<_>>().join("-").to_ascii_lowercase();
    let from_letter = joined.trim_start_matches(|c: char| !c.is_ascii_lowercase());
    let room = longest.saturating_sub(HASH_LENGTH + 1).min(from_letter.len());
    let prefix = from_letter[..room].trim_end_matches('-');
    format!("{}-{}", if prefix.is_empty() { "db" } else { prefix }, hash(identity, HASH_LENGTH))
}

/// Up to 32 characters of a SHA-256 hash, five bits each.
pub fn hash(parts: &[&str], length: usize) -> String {
    const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
    let digest = Sha256::digest(parts.join("\n"));
    digest.iter().take(length).map(|byte| char::from(ALPHABET[usize::from(byte % 32)])).collect()
}
