"""Downloads the Open Trivia Database (https://opentdb.com), licensed CC BY-SA 4.0."""
