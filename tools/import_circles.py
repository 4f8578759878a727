"""An import-linter contract that forbids circular imports.

The linter's own `acyclic_siblings` misses a circle that passes through a package's `__init__`.
"""

from graphlib import CycleError, TopologicalSorter

from importlinter import Contract, ContractCheck, output


class NoCircles(Contract):
    """The contract is broken if any module imports itself through other modules."""

    def check(self, graph, verbose):
        imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
        try:
            TopologicalSorter(imports).prepare()
        except CycleError as error:
            # The sorter lists each module before the one that imports it.
            circle = error.args[1][::-1]
            return ContractCheck(kept=False, metadata={"circle": circle})
        return ContractCheck(kept=True)

    def render_broken_contract(self, check):
        output.print_error(" -> ".join(check.metadata["circle"]))
        output.new_line()
