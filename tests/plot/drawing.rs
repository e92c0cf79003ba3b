//! A plot's SVG, read back with an XML parser.

/// One shape or text.
#[derive(Debug)]
pub struct Element {
    pub tag: String,
    pub text: String,
    attributes: Vec<(String, String)>,
}

impl Element {
    pub fn get(&self, name: &str) -> &str {
        self.attributes.iter().find(|(known, _)| known == name).map_or("", |(_, value)| value)
    }

    pub fn number(&self, name: &str) -> f64 {
        self.get(name).parse().unwrap()
    }

    pub fn points(&self) -> Vec<(f64, f64)> {
        let pairs = self.get("points").split_whitespace().map(|pair| pair.split_once(',').unwrap());
        pairs.map(|(x, y)| (x.parse().unwrap(), y.parse().unwrap())).collect()
    }
}

pub const BLUE: &str = "#0072B2";
pub const VERMILION: &str = "#D55E00";

pub struct Drawing(pub Vec<Element>);

impl Drawing {
    /// Panics unless `svg` is well-formed XML.
    pub fn of(svg: &dyn ToString) -> Self {
        let svg = svg.to_string();
        let document = roxmltree::Document::parse(&svg).unwrap();
        let element = |node: roxmltree::Node<'_, '_>| Element {
            tag: node.tag_name().name().to_owned(),
            text: node.text().unwrap_or_default().trim().to_owned(),
            attributes: node.attributes().map(|one| (one.name().to_owned(), one.value().to_owned())).collect(),
        };
        Self(document.descendants().filter(roxmltree::Node::is_element).map(element).collect())
    }

    pub fn all(&self, tag: &str) -> Vec<&Element> {
        self.0.iter().filter(|element| element.tag == tag).collect()
    }

    pub fn says(&self, words: &str) -> bool {
        self.all("text").iter().map(|text| text.text.as_str()).collect::<Vec<_>>().join(" ").contains(words)
    }

    /// The text that is exactly `words` and has this anchor: "middle" below the plot or in it, "end" beside it.
    pub fn label(&self, words: &str, anchor: &str) -> &Element {
        let found = self.all("text").into_iter().find(|text| text.text == words && text.get("text-anchor") == anchor);
        found.unwrap_or_else(|| panic!("no label {words:?}"))
    }

    /// The points of the last line of this colour, which is not the one in the legend.
    pub fn line(&self, colour: &str) -> Vec<(f64, f64)> {
        self.all("polyline").into_iter().rfind(|line| line.get("stroke") == colour).unwrap().points()
    }

    /// `pixels` in the units of linear axes, as a reader would take them from the ticks' labels.
    pub fn read_off(&self, pixels: &[(f64, f64)]) -> Vec<(f64, f64)> {
        let value = |pixel: f64, anchor: &str, coordinate: &str| {
            let labels = self.all("text").into_iter().filter(|text| text.get("text-anchor") == anchor);
            let tick = |text: &Element| Some((text.number(coordinate), text.text.replace(',', "").parse().ok()?));
            let ticks: Vec<(f64, f64)> = labels.filter_map(tick).collect();
            let (first, last) = (ticks[0], ticks[ticks.len() - 1]);
            first.1 + (pixel - first.0) / (last.0 - first.0) * (last.1 - first.1)
        };
        pixels.iter().map(|&(x, y)| (value(x, "middle", "x"), value(y, "end", "y"))).collect()
    }
}

#[track_caller]
pub fn assert_near(found: &[(f64, f64)], expected: &[(f64, f64)], tolerance: f64) {
    let is_near = |(a, b): (&(f64, f64), &(f64, f64))| (a.0 - b.0).abs().max((a.1 - b.1).abs()) <= tolerance;
    assert!(found.len() == expected.len() && found.iter().zip(expected).all(is_near), "{found:?} != {expected:?}");
}
