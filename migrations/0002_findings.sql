-- Format 2 has the tables of format 1. Its logs hold entries that an older release would misread.

-- Finds a plate that was uploaded before. The fingerprint's 32 digits follow these 28 characters.
CREATE INDEX entries_by_fingerprint ON entries (substr(body, 1, 60))
    WHERE substr(body, 1, 28) = '{"uploaded":{"fingerprint":"';
