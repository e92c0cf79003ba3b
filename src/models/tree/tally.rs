//! The weights of the classes in one node.

/// It lists only the classes that are present, so a small node costs little however many classes there are.
#[derive(Default)]
pub(in crate::models) struct ClassTally {
    /// The code and weight of each class, in the order in which they were met.
    pub present: Vec<(u32, f64)>,
    /// By code, the place in `present`. It is stale for other classes.
    places: Vec<u32>,
}

impl ClassTally {
    pub fn clear(&mut self) {
        self.present.clear();
    }

    /// Adds a row, and returns the place of its class.
    #[inline(always)]
    pub fn add(&mut self, code: u32, weight: f64) -> u32 {
        if code as usize >= self.places.len() {
            self.places.resize(code as usize + 1, 0);
        }
        let place = &mut self.places[code as usize];
        match self.present.get_mut(*place as usize) {
            Some((known, total)) if *known == code => *total += weight,
            _ => {
                *place = self.present.len() as u32;
                self.present.push((code, weight));
            }
        }
        *place
    }

    /// The place of a class that is present.
    pub fn place_of(&self, code: u32) -> u32 {
        self.places[code as usize]
    }
}
