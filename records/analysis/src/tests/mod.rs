mod openings;
mod other_games;
mod pgn;
mod sgf;
mod stats;
