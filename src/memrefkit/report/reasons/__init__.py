"""The explanation of each cause of an error. `report.explanations` chooses among them."""
