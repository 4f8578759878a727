"""The panels that show a fight, at the table and anywhere else."""
