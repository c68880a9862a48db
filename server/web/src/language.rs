//! The two languages of the pages.

use banqi_rules::{Reason, Repetition};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    English,
    /// In traditional characters.
    Chinese,
}

impl Language {
    /// Reads a language tag such as `zh-TW`. Only its first part counts.
    pub(crate) fn from_tag(tag: &str) -> Option<Self> {
        let primary = tag.trim().split(['-', '_']).next()?;
        match primary.to_ascii_lowercase().as_str() {
            "en" => Some(Self::English),
            "zh" => Some(Self::Chinese),
            _ => None,
        }
    }

    /// Finds the language to which an `Accept-Language` header gives the highest quality. Of two
    /// with the same quality, it takes the first.
    pub(crate) fn most_accepted(header: &str) -> Option<Self> {
        header
            .split(',')
            // The entries are parsed one by one, because the crate's sorting can panic on `q=NaN`.
            .flat_map(accept_language::parse_with_quality)
            .filter(|&(_, quality)| quality > 0.0)
            .filter_map(|(tag, quality)| Some((Self::from_tag(&tag)?, quality)))
            .min_by(|(_, one), (_, other)| other.total_cmp(one))
            .map(|(language, _)| language)
    }

    pub(crate) const fn pick<'a>(self, english: &'a str, chinese: &'a str) -> &'a str {
        match self {
            Self::English => english,
            Self::Chinese => chinese,
        }
    }

    pub(crate) const fn tag(self) -> &'static str {
        self.pick("en", "zh-Hant")
    }

    pub(crate) const fn other(self) -> Self {
        match self {
            Self::English => Self::Chinese,
            Self::Chinese => Self::English,
        }
    }

    pub(crate) const fn reason(self, reason: Reason) -> &'static str {
        match reason {
            Reason::NoPieces => self.pick("no pieces left", "棋子被吃光"),
            Reason::NoMoves => self.pick("no moves left", "無棋可走"),
            Reason::NoProgress => self.pick("no progress", "未吃未翻判和"),
            Reason::Repetition => self.pick("repetition", "重複盤面"),
            Reason::Timeout => self.pick("time", "超時"),
            Reason::IllegalMove => self.pick("illegal move", "違規著法"),
            Reason::Resignation => self.pick("resignation", "認輸"),
            Reason::Crash => self.pick("crash", "程式當機"),
            Reason::Forfeit => self.pick("forfeit", "棄權"),
            Reason::Adjudication => self.pick("adjudication", "裁判判定"),
            Reason::Aborted => self.pick("aborted", "中止"),
            _ => reason.as_str(),
        }
    }

    pub(crate) fn repetition(self, rule: Repetition) -> &'static str {
        if rule == Repetition::Cycle {
            self.pick("by cycle", "循環著法")
        } else {
            self.pick("by position", "同一盤面三次")
        }
    }
}
