"""What was said in terminals and in task threads: keeping, reading, searching and exporting it."""
