//! Which language a browser asks for.

use banqi_analysis::Language;

/// Reads a language tag such as `zh-TW`. Only its first part counts.
pub(crate) fn from_tag(tag: &str) -> Option<Language> {
    let primary = tag.trim().split(['-', '_']).next()?;
    match primary.to_ascii_lowercase().as_str() {
        "en" => Some(Language::English),
        "zh" => Some(Language::Chinese),
        _ => None,
    }
}

/// Finds the language to which an `Accept-Language` header gives the highest quality. Of two with
/// the same quality, it takes the first.
pub(crate) fn most_accepted(header: &str) -> Option<Language> {
    header
        .split(',')
        // The entries are parsed one by one, because the crate's sorting can panic on `q=NaN`.
        .flat_map(accept_language::parse_with_quality)
        .filter(|&(_, quality)| quality > 0.0)
        .filter_map(|(tag, quality)| Some((from_tag(&tag)?, quality)))
        .min_by(|(_, one), (_, other)| other.total_cmp(one))
        .map(|(language, _)| language)
}
