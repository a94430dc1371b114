"""From words to opinion records: sentences, features, gold tags, assembly and names."""
