mod copies;
mod queries;
mod reading;
