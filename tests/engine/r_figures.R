# Writes r_figures.csv: R's answers for the example tables. Run it from the project's folder:
#   Rscript tests/engine/r_figures.R
targets <- c(hitters = "Salary", penguins = "body_mass_g", longley = "TOTEMP")
found <- list()
add <- function(table, figure, names, values) {
  found[[length(found) + 1]] <<- data.frame(table, figure, name = names, value = signif(values, 12))
}

for (table in names(targets)) {
  file <- sprintf("src/featrace/data/examples/%s.csv", table)
  rows <- na.omit(read.csv(file, na.strings = c("", "NA")))
  everything <- reformulate(setdiff(names(rows), c(targets[table], "Obs")), targets[table])
  full <- lm(everything, rows)
  empty <- lm(update(everything, . ~ 1), rows)

  for (rule in c("aic", "bic")) {
    k <- if (rule == "aic") 2 else log(nrow(rows))
    for (direction in c("forward", "backward", "both")) {
      start <- if (direction == "backward") full else empty
      moves <- step(start, list(lower = ~1, upper = everything), direction = direction, k = k, trace = 0)$anova[-1, ]
      add(table, paste(rule, direction), as.character(moves$Step), moves$AIC)
    }
  }

  fitted <- summary(full)$coefficients
  add(table, "coefficient", rownames(fitted), fitted[, "Estimate"])
  add(table, "standard error", rownames(fitted), fitted[, "Std. Error"])

  # leaps takes each column as a feature of its own.
  for (method in c("exhaustive", "forward", "backward")) {
    best <- summary(leaps::regsubsets(everything, rows, nvmax = nrow(fitted) - 1, method = method))
    models <- apply(best$which[, -1], 1, function(taken) paste(as.integer(taken), collapse = ""))
    add(table, paste("cp", method), models, best$cp)
  }
}
write.csv(do.call(rbind, found), "tests/engine/r_figures.csv", row.names = FALSE, quote = FALSE)
