-- Format 2 has the tables of format 1. Its logs hold entries that an older release would misread.
SELECT 1;
