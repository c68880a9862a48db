//! The two languages in which reports and pages are written.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    English,
    /// In traditional characters.
    Chinese,
}

impl Language {
    /// Returns the one of two texts that is in this language.
    pub fn pick<T>(self, english: T, chinese: T) -> T {
        match self {
            Self::English => english,
            Self::Chinese => chinese,
        }
    }

    /// The tag that HTML and HTTP have for it.
    pub fn tag(self) -> &'static str {
        self.pick("en", "zh-Hant")
    }

    #[must_use]
    pub fn other(self) -> Self {
        self.pick(Self::Chinese, Self::English)
    }
}
