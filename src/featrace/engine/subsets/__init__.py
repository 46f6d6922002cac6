"""Best subset selection, by scoring every model or by branch and bound."""
