mod openings;
mod other_games;
mod ratings;
mod stats;
