"""Works out what a person or a model means by pointing somewhere."""
