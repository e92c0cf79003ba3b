use xxhash_rust::xxh3::Xxh3;

/// Each item goes in with its length, in little-endian order, so that no two sequences run together.
#[derive(Default)]
pub(crate) struct Digest(Xxh3);

impl Digest {
    pub fn words(&mut self, words: impl IntoIterator<Item = u64>) -> &mut Self {
        let count = words.into_iter().map(|word| self.0.update(&word.to_le_bytes())).fold(0_u64, |count, ()| count + 1);
        self.0.update(&count.to_le_bytes());
        self
    }

    pub fn positions(&mut self, positions: &[usize]) -> &mut Self {
        self.words(positions.iter().map(|&position| position as u64))
    }

    pub fn text(&mut self, text: &str) -> &mut Self {
        self.0.update(text.as_bytes());
        self.words([text.len() as u64])
    }

    pub fn texts(&mut self, texts: &[String]) -> &mut Self {
        texts.iter().fold(self, |digest, text| digest.text(text)).words([texts.len() as u64])
    }

    pub fn finish(&self) -> u128 {
        self.0.digest128()
    }

    pub fn hex(&self) -> String {
        format!("{:032x}", self.finish())
    }
}
