"""From one file to its running text, a module for each kind. A blank line ends a paragraph."""
