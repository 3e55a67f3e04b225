"""An op's `assembly_format`, from which follow its lark rule, its parser and its printer."""
